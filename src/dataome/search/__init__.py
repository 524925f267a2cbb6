"""Searching a finished run with a new dataset."""
