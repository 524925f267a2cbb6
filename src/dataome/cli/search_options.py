"""The options of the library, shared by ``build-library`` and ``run``."""

import click

with_fingerprints = click.option(
    "--with-fingerprints",
    is_flag=True,
    help="Also put sample names and fingerprints into the library, so that a query that shares "
    "samples with one of its datasets is flagged. They can show that a sample is in it.",
)
