from dataome.cli.main import main

main()
