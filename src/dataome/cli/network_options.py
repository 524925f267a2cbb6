"""The options of ``build-network``, which ``run`` shares."""

from typing import Any

import click

from dataome.cli.options import together
from dataome.network.settings import NetworkSettings


def _count(flag: str, description: str, *, least: int = 0) -> Any:
    default = getattr(NetworkSettings, flag.removeprefix("--").replace("-", "_"))
    return click.option(flag, type=click.IntRange(min=least), default=default, help=description)


network_options = together(
    _count(
        "--top-edges",
        "Take this many most similar pairs as edges, significant or not, in each network. "
        "By default the edges are all significant pairs.",
        least=1,
    ),
    click.option(
        "--network-by",
        metavar="COLUMN",
        help="Make one network for each value of this samplesheet column, such as platform.",
    ),
    click.option(
        "--link-by",
        metavar="COLUMN",
        show_default="disease",
        help="The samplesheet column whose values are the nodes of the disease network.",
    ),
    _count("--min-weight", "Fewest dataset pairs that link two diseases.", least=1),
    click.option(
        "--resolution",
        type=click.FloatRange(0, 1, min_open=True),
        default=NetworkSettings.resolution,
        help="Density of edges that holds a community together; higher gives smaller ones.",
    ),
    _count("--min-clique", "Fewest datasets in a listed clique.", least=3),
    _count("--max-cliques", "Most cliques to list, largest first."),
    _count("--explain-edges", "How many of the strongest edges to explain."),
    _count("--explain-communities", "How many of the largest communities to explain."),
    _count("--explain-cliques", "How many of the largest distinct cliques to explain."),
    _count("--explain-links", "How many of the heaviest disease links to explain."),
    _count("--explain-pairs", "Most pairs, strongest first, that explain one group.", least=1),
)
