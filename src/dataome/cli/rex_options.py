"""The options that ``contrasts``, ``gsea`` and ``rex`` share with ``run``."""

import click

from dataome.cli.options import number, together
from dataome.cli.step import INPUT_FILE
from dataome.rex.settings import RexSettings

contrast_options = together(
    click.option(
        "--neutral-factors",
        default=RexSettings.neutral_factors,
        help="Sample columns that are neither compared nor held equal, separated by commas. "
        "The word 'default' stands for the built-in list (age, individual, batch and so on).",
    ),
    click.option(
        "--control-values",
        default=RexSettings.control_values,
        help="Values that mark a control group, separated by commas. "
        "The word 'default' stands for the built-in list (control, normal, wild type and so on).",
    ),
    number(RexSettings, "--min-replicates", "Fewest samples on each side of a comparison."),
)

gsea_options = together(
    number(
        RexSettings,
        "--gsea-permutations",
        "Random gene sets against which each score is normalised.",
    ),
    number(RexSettings, "--gsea-min-size", "Leave out gene sets with fewer measured genes."),
    number(RexSettings, "--gsea-max-size", "Leave out gene sets with more measured genes."),
    number(
        RexSettings,
        "--top-sets",
        "Gene sets, of the largest |NES|, that encode a comparison for REx.",
    ),
)

model_options = together(
    number(RexSettings, "--modules", "Modules in the REx model; at most one for each comparison."),
    number(
        RexSettings, "--submodules", "Submodules in the REx model; at most one for each comparison."
    ),
    number(RexSettings, "--sweeps", "Gibbs sweeps; the first half is burn-in."),
    number(RexSettings, "--hits", "Comparisons from other studies to retrieve for each query."),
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
