"""The options of ADC, shared by its steps and ``run``."""

import click

from dataome.adc.settings import ENSEMBLE, MAX_GENES, MIN_GENES, SMALLEST_K, Settings
from dataome.cli.options import together
from dataome.cli.step import INPUT_FILE

correlation = click.option(
    "--max-genes",
    type=click.IntRange(MIN_GENES, MAX_GENES),
    show_default="all",
    help="Keep only this many of each dataset's most variable genes for ADC.",
)
comparison = together(
    click.option(
        "-k",
        "--k",
        type=click.IntRange(min=SMALLEST_K),
        default=Settings.k,
        help="Size of a gene's neighbourhood: itself and its most correlated genes.",
    ),
    click.option(
        "--ensemble",
        is_flag=True,
        help=f"Select genes by every k from {ENSEMBLE[0]} to {ENSEMBLE[-1]} together.",
    ),
    click.option(
        "--ensemble-votes",
        type=click.IntRange(1, len(ENSEMBLE)),
        default=Settings.ensemble_votes,
        help="With --ensemble: under how many k the published test must choose a gene.",
    ),
)
choice = click.option(
    "--max-adc-pairs",
    type=click.IntRange(min=1),
    default=Settings.max_adc_pairs,
    help="The most pairs of datasets that ADC compares. A collection with more gets the "
    "network's strongest edges.",
)
tuning = together(correlation, comparison, choice)

interactions = click.option(
    "--interactions",
    type=INPUT_FILE,
    help="A table of interacting genes, as GeneMANIA or STRING exports it, to find hub genes in.",
)
