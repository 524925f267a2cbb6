"""Over-representation of gene sets among chosen genes, and the map of the enriched sets."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from dataome.enrich.hypergeometric import site_odds, upper_tail
from dataome.enrich.lists import Source
from dataome.enrich.settings import EnrichSettings
from dataome.enrich.universe import Universe, align
from dataome.errors import DataomeError
from dataome.io.atomic import Outputs, PathLike
from dataome.io.features import examples
from dataome.io.gene_sets import read_gene_sets
from dataome.io.tables import write_table
from dataome.statistics import benjamini_hochberg

log = logging.getLogger(__name__)

GeneSets = Mapping[str, Iterable[str]] | PathLike | Iterable[PathLike]

_TERM_COLUMNS = [
    *("group", "gene_set", "overlap", "size", "p", "q", "genes"),
    *("query_size", "background_size", "fold_enrichment", "site_odds"),
]
_FEWEST_LISTED = 50
_MAP_COLUMNS = ["group", "a", "b", "shared", "jaccard"]


@dataclass(frozen=True, eq=False, repr=False)
class Enrichment:
    """``terms`` has a row per tested gene set; ``map`` links the enriched sets that share genes."""

    terms: pd.DataFrame
    map: pd.DataFrame


def write_enrichment(
    genes: PathLike,
    output: PathLike,
    *,
    gene_sets: GeneSets,
    background: PathLike | None = None,
    annotation: PathLike | None = None,
    map_output: PathLike | None = None,
    settings: EnrichSettings | None = None,
) -> None:
    """The ``enrich`` step."""
    result = enrich_genes(
        genes, gene_sets, background=background, annotation=annotation, settings=settings
    )
    with Outputs() as outputs:
        write_table(result.terms, outputs.stage(output))
        if map_output is not None:
            write_table(result.map, outputs.stage(map_output))


def enrich_genes(
    genes: Source,
    gene_sets: GeneSets,
    *,
    background: Source | None = None,
    annotation: pd.Series | PathLike | None = None,
    settings: EnrichSettings | None = None,
) -> Enrichment:
    """Test each gene set against a list of genes, or against each ``group`` of a table.

    A single list that no set overlaps is an error. Among groups, it only has no rows.
    """
    settings = settings or EnrichSettings()
    if not isinstance(gene_sets, Mapping):
        gene_sets = read_gene_sets(gene_sets)
    universe = align(genes, gene_sets, background, annotation)
    sizes = universe.members @ universe.background.T.astype(np.float32)
    testable = (sizes >= settings.min_term_size) & (sizes <= settings.max_term_size)
    by_gene = universe.members.tocsc()
    terms, links, untested = [], [], []
    for number, query in enumerate(universe.queries):
        tested = np.flatnonzero(testable[:, number])
        hits = by_gene[:, query].tocsr()[tested]
        if not hits.nnz:
            untested += [number] if len(universe.offered[number]) else []
            continue
        allowed, odds = universe.background[number], np.ones(len(tested))
        if universe.sites is not None and not settings.published:
            odds = site_odds(universe.members, universe.sites, query, allowed)[tested]
        table = _test(hits, sizes[tested, number], allowed.sum(), odds)
        table["gene_set"] = universe.set_names[tested]
        table["genes"] = _joined(hits, universe.genes[query])
        table = table.sort_values(["p", "gene_set"])
        group = "" if universe.groups is None else universe.groups[number]
        listed = len(table) if universe.groups is None else _listed(table, settings)
        terms.append(table.head(listed).assign(group=group))
        links.append(_map(table, hits, settings).assign(group=group))
    _account_for(untested, universe, settings)
    first = universe.groups is None
    return Enrichment(_stack(terms, _TERM_COLUMNS[first:]), _stack(links, _MAP_COLUMNS[first:]))


def _test(
    hits: sparse.csr_array, size: np.ndarray, population: int, odds: np.ndarray
) -> pd.DataFrame:
    overlap, drawn = np.diff(hits.indptr), hits.shape[1]
    p = upper_tail(overlap, size, drawn, population, odds)
    return pd.DataFrame(
        {
            "overlap": overlap,
            "size": size.astype(int),
            "p": p,
            "q": benjamini_hochberg(p),
            "query_size": drawn,
            "background_size": population,
            "site_odds": odds,
            "fold_enrichment": overlap / size.astype(float) * (population / drawn),
        }
    )


def _listed(table: pd.DataFrame, settings: EnrichSettings) -> int:
    """A thousand groups would list millions of sets, so each keeps the significant and the best."""
    return max(_FEWEST_LISTED, int((table["q"] <= settings.fdr).sum()))


def _joined(hits: sparse.csr_array, names: np.ndarray) -> np.ndarray:
    hits.sort_indices()
    lists = pa.ListArray.from_arrays(hits.indptr, pa.array(names).take(hits.indices))
    return pc.binary_join(lists, ";").to_numpy(zero_copy_only=False)


def _map(table: pd.DataFrame, hits: sparse.csr_array, settings: EnrichSettings) -> pd.DataFrame:
    """Link the top sets by the Jaccard index of the chosen genes that they hold."""
    top = table[table["q"] <= settings.fdr].head(settings.map_terms)
    chosen = hits[top.index.to_numpy()]
    shared = (chosen @ chosen.T).toarray().astype(int)
    jaccard = shared / np.maximum(np.add.outer(*[shared.diagonal()] * 2) - shared, 1)
    a, b = np.nonzero(np.triu(jaccard >= settings.map_jaccard, 1))
    names = top["gene_set"].to_numpy()
    return pd.DataFrame(
        {"a": names[a], "b": names[b], "shared": shared[a, b], "jaccard": jaccard[a, b]}
    )


def _stack(tables: list[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    filled = [table[columns] for table in tables if len(table)]
    return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame(columns=columns)


def _account_for(untested: list[int], universe: Universe, settings: EnrichSettings) -> None:
    """Say why lists have no result: no genes, ids of another kind, or the size limits."""
    name = universe.source
    if not untested:
        if not any(map(len, universe.queries)):
            log.warning("%s: has no chosen genes, so no gene set was tested.", name)
        return
    query = np.concatenate([universe.queries[number] for number in untested])
    if len(untested) < sum(len(given) > 0 for given in universe.offered) and len(query):
        cause = "no set within the size limits holds their genes"
    elif universe.members[:, query].nnz:
        cause = (
            f"the gene sets that hold its genes have fewer than {settings.min_term_size} or more "
            f"than {settings.max_term_size} genes of the background; "
            "change --min-term-size or --max-term-size"
        )
    else:
        given = universe.genes[query] if len(query) else universe.offered[untested[0]]
        cause = (
            f"no gene set holds any of its ids ({examples(given)}); the sets have ids like "
            f"{examples(universe.genes[universe.members.indices[:3]])}, so give an --annotation "
            "that maps yours to those, or other gene sets"
        )
    if universe.groups is None:
        raise DataomeError(f"{name}: {cause}.")
    which = (
        f"{len(untested)} of {len(universe.groups)} groups ({examples(universe.groups[untested])})"
    )
    log.warning("%s: no gene set was tested for %s: %s.", name, which, cause)
