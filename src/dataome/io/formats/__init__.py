"""One module for each family of file formats; ``dataome.io.reading`` chooses among them."""
