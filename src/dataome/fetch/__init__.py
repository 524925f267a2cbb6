"""Downloads from GEO and KEGG."""
