"""The options of the c-SKL steps, shared with ``run``."""

from collections.abc import Callable

import click

from dataome.cli.options import Function, together
from dataome.cli.step import INPUT_PATH, files
from dataome.cskl.settings import CsklSettings

ALPHA = click.FloatRange(0, 1, min_open=True, max_open=True)

signatures = click.argument("signatures", nargs=-1, required=True, type=INPUT_PATH, callback=files)

max_axes = click.option(
    "--max-axes",
    type=click.IntRange(1, 300),
    default=CsklSettings.max_axes,
    help="The most principal axes of a dataset with over 2,048 cells and over 2,048 features.",
)
decomposition = together(
    click.option(
        "--alpha",
        type=ALPHA,
        default=CsklSettings.alpha,
        help="Share of each dataset's variance that its principal axes explain in c-SKL.",
    ),
    max_axes,
)
comparison = click.option(
    "--min-shared-features",
    type=click.IntRange(min=2),
    default=CsklSettings.min_shared_features,
    help="A pair with fewer shared features gets no score, unless they are half of one dataset's.",
)
testing = click.option(
    "--draws",
    type=click.IntRange(min=10),
    default=CsklSettings.draws,
    help="With --published: draws from the pooled samples for each size of dataset.",
)


def explanation(*flags: str) -> Callable[[Function], Function]:
    return click.option(
        *flags,
        "--explanation-size",
        type=click.IntRange(min=1),
        default=CsklSettings.explanation_size,
        help="How many features explain each similarity.",
    )


def removal(*, required: bool) -> Callable[[Function], Function]:
    return click.option(
        "--remove",
        metavar="COLUMN",
        required=required,
        help="Remove the axes that this samplesheet column, such as tissue or platform, explains.",
    )


tuning = together(decomposition, comparison, testing, explanation(), removal(required=False))
