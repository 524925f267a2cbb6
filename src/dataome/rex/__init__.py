"""Retrieval of experiments by what changed in them (doi:10.1093/bioinformatics/btr634)."""
