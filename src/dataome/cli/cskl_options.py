"""The options of the c-SKL steps, shared with ``run``."""

from collections.abc import Callable

import click

from dataome.cli.options import Function, number, together, value_range
from dataome.cli.step import INPUT_PATH, files
from dataome.cskl.settings import CsklSettings

ALPHA = value_range(CsklSettings, "alpha")

signatures = click.argument("signatures", nargs=-1, required=True, type=INPUT_PATH, callback=files)

max_axes = number(
    CsklSettings,
    "--max-axes",
    "The most principal axes of a dataset with over 2,048 cells and over 2,048 features.",
)
decomposition = together(
    number(
        CsklSettings,
        "--alpha",
        "Share of each dataset's variance that its principal axes explain in c-SKL.",
    ),
    max_axes,
)
comparison = number(
    CsklSettings,
    "--min-shared-features",
    "A pair with fewer shared features gets no score, unless they are half of one dataset's.",
)
testing = number(
    CsklSettings,
    "--draws",
    "With --published: draws from the pooled samples for each size of dataset.",
)


def explanation(*flags: str) -> Callable[[Function], Function]:
    return number(
        CsklSettings,
        " ".join([*flags, "--explanation-size"]),
        "How many features explain each similarity.",
    )


def removal(*, required: bool) -> Callable[[Function], Function]:
    return click.option(
        "--remove",
        metavar="COLUMN",
        required=required,
        help="Remove the axes that this samplesheet column, such as tissue or platform, explains.",
    )


tuning = together(decomposition, comparison, testing, explanation(), removal(required=False))
