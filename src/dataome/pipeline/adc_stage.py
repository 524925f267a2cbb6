"""The ADC stage of a run."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from dataome.adc import pair_tables, steps
from dataome.adc.summary import write_summary
from dataome.io.batch import dataset_file
from dataome.parallel import map_threads, progress
from dataome.pipeline.enrich_stage import enrich
from dataome.pipeline.ledger import Ledger
from dataome.pipeline.settings import RunSettings

STAGE = "adc"


def run_adc(
    standardized: Sequence[Path],
    similarities: Path | None,
    ledger: Ledger,
    settings: RunSettings,
    threads: int | None,
) -> None:
    own, folder, cache = settings.adc, ledger.folder / "adc", ledger.cache / "correlations"
    for path in progress(standardized, "Correlating"):
        target = cache / path.name
        write = partial(
            steps.write_correlations,
            [path],
            output=target,
            max_genes=own.max_genes,
            threads=threads,
        )
        ledger.step(STAGE, target, [path, own.max_genes], write)
    files, chosen = [cache / path.name for path in standardized], ledger.cache / "adc_pairs.tsv"
    ledger.step(
        STAGE,
        chosen,
        [files, similarities, own],
        lambda: steps.write_chosen_pairs(files, chosen, own, similarities=similarities),
    )

    def compare(pair: tuple[str, str]) -> Path:
        first, second = (dataset_file(cache, name) for name in pair)
        target = folder / "pairs" / pair_tables.pair_file_name(*pair)
        write = partial(steps.write_pair, first, second, target, own, threads=threads)
        ledger.step(STAGE, target, [first, second, replace(own, max_adc_pairs=1)], write)
        return target

    pairs = pair_tables.read_chosen(chosen)
    tables = list(map_threads(compare, pairs, threads=threads, label="ADC"))
    ledger.gather(
        STAGE,
        "adc",
        [tables, chosen, settings.interactions],
        lambda results: write_summary(
            tables, chosen, results / "adc", interactions=settings.interactions
        ),
    )
    genes, terms, background, links = (
        folder / f"{name}.tsv" for name in ("genes", "terms", "background", "map")
    )
    enrich(STAGE, ledger, settings, genes, terms, background=background, links=links)
    enrich(STAGE, ledger, settings, folder / "common_genes.tsv", folder / "common_terms.tsv")
