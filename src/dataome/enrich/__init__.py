"""Over-representation of gene sets."""
