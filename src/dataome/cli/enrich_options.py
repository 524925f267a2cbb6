"""The options of ``enrich``, which ``run`` shares."""

from dataome.cli.options import number, together
from dataome.enrich.settings import EnrichSettings

enrich_options = together(
    number(
        EnrichSettings,
        "--min-term-size",
        "Test for enrichment only gene sets with at least this many background genes.",
    ),
    number(
        EnrichSettings,
        "--max-term-size",
        "Test for enrichment only gene sets with at most this many background genes.",
    ),
    number(
        EnrichSettings,
        "--map-terms",
        "How many of the most significant gene sets the enrichment map shows.",
    ),
    number(
        EnrichSettings,
        "--map-jaccard",
        "The share of chosen genes that links two gene sets in the enrichment map.",
    ),
)
