"""The ``dataome`` command. Nothing here imports a numerical library at the top of a file."""
