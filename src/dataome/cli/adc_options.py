"""The options of ADC, shared by its steps and ``run``."""

import click

from dataome.adc.settings import ENSEMBLE, AdcSettings
from dataome.cli.options import number, together
from dataome.cli.step import INPUT_FILE

correlation = number(
    AdcSettings,
    "--max-genes",
    "Keep only this many of each dataset's most variable genes for ADC.",
    show_default="all",
)
comparison = together(
    number(
        AdcSettings,
        "-k --k",
        "Size of a gene's neighbourhood: itself and its most correlated genes.",
    ),
    click.option(
        "--ensemble",
        is_flag=True,
        help=f"Select genes by every k from {ENSEMBLE[0]} to {ENSEMBLE[-1]} together.",
    ),
    number(
        AdcSettings,
        "--ensemble-votes",
        "With --ensemble: under how many k the published test must choose a gene.",
    ),
)
choice = number(
    AdcSettings,
    "--max-adc-pairs",
    "The most pairs of datasets that ADC compares. A collection with more gets the "
    "network's strongest edges.",
)
tuning = together(correlation, comparison, choice)

interactions = click.option(
    "--interactions",
    type=INPUT_FILE,
    help="A table of interacting genes, as GeneMANIA or STRING exports it, to find hub genes in.",
)
