"""Interrelated genes by Approximate Distance Correlation (doi:10.1371/journal.pcbi.1009548)."""
