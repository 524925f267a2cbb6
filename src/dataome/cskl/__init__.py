"""Similarity of datasets by their principal axes (doi:10.1038/s41540-019-0117-0)."""
