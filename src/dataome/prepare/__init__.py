"""From a file as it came to a normalised dataset."""
