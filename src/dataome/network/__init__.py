"""Networks of datasets and of diseases."""
