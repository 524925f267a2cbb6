"""The options that ``contrasts``, ``gsea`` and ``rex`` share with ``run``."""

from collections.abc import Callable

import click

from dataome.cli.options import Function, together
from dataome.cli.step import INPUT_FILE
from dataome.rex.settings import BOUNDS, DEFAULTS


def _count(name: str, description: str) -> Callable[[Function], Function]:
    return click.option(
        f"--{name.replace('_', '-')}",
        type=click.IntRange(*BOUNDS[name]),
        default=getattr(DEFAULTS, name),
        help=description,
    )


contrast_options = together(
    click.option(
        "--neutral-factors",
        default=DEFAULTS.neutral_factors,
        help="Sample columns that are neither compared nor held equal, separated by commas. "
        "The word 'default' stands for the built-in list (age, individual, batch and so on).",
    ),
    click.option(
        "--control-values",
        default=DEFAULTS.control_values,
        help="Values that mark a control group, separated by commas. "
        "The word 'default' stands for the built-in list (control, normal, wild type and so on).",
    ),
    _count("min_replicates", "Fewest samples on each side of a comparison."),
)

gsea_options = together(
    _count("gsea_permutations", "Random gene sets against which each score is normalised."),
    _count("gsea_min_size", "Leave out gene sets with fewer measured genes."),
    _count("gsea_max_size", "Leave out gene sets with more measured genes."),
    _count("top_sets", "Gene sets, of the largest |NES|, that encode a comparison for REx."),
)

model_options = together(
    _count("modules", "Modules in the REx model; at most one for each comparison."),
    _count("submodules", "Submodules in the REx model; at most one for each comparison."),
    _count("sweeps", "Gibbs sweeps; the first half is burn-in."),
    _count("hits", "Comparisons from other studies to retrieve for each query."),
)

evaluation_options = together(
    click.option(
        "--ontology",
        type=INPUT_FILE,
        help="An OBO file, such as EFO or the Disease Ontology, to score the retrieval against.",
    ),
    click.option(
        "--condition-terms",
        type=INPUT_FILE,
        help="With --ontology: a table with a column 'term', and 'condition', 'dataset' or both.",
    ),
)
