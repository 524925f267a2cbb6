"""The outputs of a step that runs per dataset: one file, or a folder with a file for each."""

from collections.abc import Callable, Sized
from pathlib import Path

import click

from dataome.cli.options import Function, together
from dataome.cli.step import OUTPUT_FILE, OUTPUT_FOLDER


def outputs(description: str) -> Callable[[Function], Function]:
    """``-o`` for one input, or ``--output-folder`` for any number; see ``check_outputs``."""
    return together(
        click.option("-o", "--output", type=OUTPUT_FILE, help=description),
        click.option(
            "--output-folder",
            type=OUTPUT_FOLDER,
            help="Instead of -o: a folder for any number of datasets, each named after its id.",
        ),
    )


def check_outputs(inputs: Sized, output: Path | None, output_folder: Path | None) -> None:
    """Require exactly one of the two options, and the folder unless there is one input."""
    if not len(inputs):
        raise click.UsageError("there is no input file; name at least one.")
    if (output is None) == (output_folder is None):
        raise click.UsageError("give either -o FILE or --output-folder FOLDER.")
    if output is not None and len(inputs) > 1:
        raise click.UsageError(
            f"-o takes the result of one input, not {len(inputs)}; use --output-folder."
        )
