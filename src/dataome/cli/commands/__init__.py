"""One module per command: it declares the options and makes one library call."""
