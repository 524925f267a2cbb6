"""The options of ``build-network``, which ``run`` shares."""

import click

from dataome.cli.options import number, together
from dataome.network.settings import NetworkSettings

network_options = together(
    number(
        NetworkSettings,
        "--top-edges",
        "Take this many most similar pairs as edges, significant or not, in each network. "
        "By default the edges are all significant pairs.",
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
    number(NetworkSettings, "--min-weight", "Fewest dataset pairs that link two diseases."),
    number(
        NetworkSettings,
        "--resolution",
        "Density of edges that holds a community together; higher gives smaller ones.",
    ),
    number(NetworkSettings, "--min-clique", "Fewest datasets in a listed clique."),
    number(NetworkSettings, "--max-cliques", "Most cliques to list, largest first."),
    number(NetworkSettings, "--explain-edges", "How many of the strongest edges to explain."),
    number(
        NetworkSettings, "--explain-communities", "How many of the largest communities to explain."
    ),
    number(
        NetworkSettings, "--explain-cliques", "How many of the largest distinct cliques to explain."
    ),
    number(
        NetworkSettings, "--explain-links", "How many of the heaviest disease links to explain."
    ),
    number(
        NetworkSettings, "--explain-pairs", "Most pairs, strongest first, that explain one group."
    ),
)
