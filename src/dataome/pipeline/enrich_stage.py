"""Enrichment of the genes that a stage of a run chose."""

from pathlib import Path

from dataome.enrich.terms import write_enrichment
from dataome.pipeline.ledger import Ledger
from dataome.pipeline.settings import RunSettings


def enrich(
    stage: str,
    ledger: Ledger,
    settings: RunSettings,
    genes: Path,
    terms: Path,
    *,
    background: Path | None = None,
    links: Path | None = None,
) -> None:
    """The step ``enrich``, if the run has gene sets."""
    if settings.gene_sets:
        ledger.step(
            stage,
            [terms, links] if links else terms,
            [genes, background, settings.gene_sets, settings.enrich],
            lambda: write_enrichment(
                genes,
                terms,
                gene_sets=settings.gene_sets,
                background=background,
                map_output=links,
                settings=settings.enrich,
            ),
        )
