"""The options of ``enrich``, which ``run`` shares."""

import click

from dataome.cli.options import together
from dataome.enrich.settings import EnrichSettings

enrich_options = together(
    click.option(
        "--min-term-size",
        type=click.IntRange(min=1),
        default=EnrichSettings.min_term_size,
        help="Test for enrichment only gene sets with at least this many background genes.",
    ),
    click.option(
        "--max-term-size",
        type=click.IntRange(min=1),
        default=EnrichSettings.max_term_size,
        help="Test for enrichment only gene sets with at most this many background genes.",
    ),
    click.option(
        "--map-terms",
        type=click.IntRange(min=2),
        default=EnrichSettings.map_terms,
        help="How many of the most significant gene sets the enrichment map shows.",
    ),
    click.option(
        "--map-jaccard",
        type=click.FloatRange(0, 1, min_open=True),
        default=EnrichSettings.map_jaccard,
        help="The share of chosen genes that links two gene sets in the enrichment map.",
    ),
)
