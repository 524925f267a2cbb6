"""What the report shows of each method, bounded so that a large collection stays light."""

import textwrap
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from dataome.enrich.settings import EnrichSettings
from dataome.errors import DataomeError
from dataome.io.atomic import file_name
from dataome.network.communities import find_communities
from dataome.network.groups import group_name
from dataome.network.nodes import labels
from dataome.report.layout import pack_communities, ring_order
from dataome.report.results import Results
from dataome.report.style import OTHER, PALETTE, set_label

MAX_EDGES = 20_000
MAX_LINKS = 2_000
MAX_RING = 60
MAX_HEAT_MAP = 100
MAX_ROWS = 30_000
"""The rows of a table of details are shared among its groups."""

_NEAR_MISSES = 3


@dataclass(frozen=True)
class Explanations:
    """Each group's best genes, its top gene sets with their ``seat`` on the map, and its map."""

    genes: pd.DataFrame
    terms: pd.DataFrame
    map: pd.DataFrame
    enriched: bool


@dataclass(frozen=True)
class DatasetNetwork:
    """In ``edges`` and ``neighbours``, a dataset is its row of ``nodes``.

    The first ``listed`` rows of ``edges`` are edges of the network, out of ``total``; the rest are
    near neighbours that are not.
    """

    nodes: pd.DataFrame
    edges: pd.DataFrame
    listed: int
    total: int
    neighbours: pd.DataFrame
    communities: pd.DataFrame
    groups: pd.DataFrame
    colour_by: str


@dataclass(frozen=True)
class Diseases:
    """``nodes`` are the ends of the heaviest links, in ring order and coloured by cluster."""

    nodes: pd.DataFrame
    links: pd.DataFrame


@dataclass(frozen=True)
class Adc:
    order: list[str]
    pairs: pd.DataFrame
    common: list[str]
    explanations: Explanations


@dataclass(frozen=True)
class Rex:
    summary: pd.DataFrame
    designs: pd.DataFrame
    comparisons: pd.DataFrame
    hits: pd.DataFrame
    active_sets: pd.DataFrame
    modules: pd.DataFrame
    module_submodule: pd.DataFrame
    evaluation: pd.DataFrame


@dataclass(frozen=True)
class Content:
    datasets: pd.DataFrame
    skipped: pd.DataFrame
    shared_samples: pd.DataFrame
    network: DatasetNetwork | None
    diseases: Diseases | None
    explanations: Explanations
    adc: Adc | None
    rex: Rex | None
    parameters: dict[str, Any]


def read_content(results: Results) -> Content:
    nodes = results.text("network/nodes.tsv", "id community degree")
    datasets = results.text("datasets.tsv", "id")
    shared = results.table("shared_samples.tsv", "a b")
    content = Content(
        datasets=datasets if len(datasets) else nodes.drop(columns=["community", "degree"]),
        skipped=results.text("skipped.tsv", "id cause"),
        shared_samples=shared.groupby(["a", "b"]).size().reset_index(name="samples"),
        network=_network(results, nodes, datasets) if len(nodes) else None,
        diseases=_diseases(results),
        explanations=_explanations(results, "explanations", "feature", groups=100),
        adc=_adc(results) if results.has("adc/pairs.tsv") else None,
        rex=_rex(results)
        if results.has("retrievals.tsv") or results.has("rex/summary.tsv")
        else None,
        parameters=results.parameters(),
    )
    if content.datasets.empty and not (content.adc or content.rex):
        raise DataomeError(
            f"{results.folder}: has no datasets.tsv, network/, adc/ or rex/; "
            "give the output folder of `dataome run`."
        )
    return content


def _share(groups: int, most: int) -> int:
    return int(np.clip(MAX_ROWS // max(groups, 1), 3, most))


def _network(results: Results, nodes: pd.DataFrame, datasets: pd.DataFrame) -> DatasetNetwork:
    nodes = nodes.join(
        datasets.set_index("id")[datasets.columns.difference(nodes.columns)], on="id"
    )
    ids = pd.Index(nodes["id"])
    numbers = "similarity p q cskl shared_features"
    edges = results.table("network/edges.tsv", "a b significant", numbers, first=MAX_EDGES)
    near = results.table("network/neighbours.tsv", "id neighbour significant", "rank similarity q")
    near = near.rename(columns={"id": "a", "neighbour": "b"})
    for table in (edges, near):
        table["a"], table["b"] = ids.get_indexer(table["a"]), ids.get_indexer(table["b"])
        table["significant"] = table["significant"] == "true"
        if (table[["a", "b"]] < 0).any(axis=None):
            raise DataomeError(
                f"{results.folder / 'network'}: mixes the tables of different runs; "
                "run `dataome build-network` again."
            )
    total = int(pd.to_numeric(nodes["degree"], errors="coerce").sum()) // 2
    # Where the edges were cut short, each dataset keeps its strongest few.
    extra = near[near["rank"] <= _NEAR_MISSES].drop(columns="rank")
    extra[["a", "b"]] = np.sort(extra[["a", "b"]].to_numpy(), axis=1)
    extra = extra.sort_values(["significant", "similarity"], ascending=False)
    shown = pd.concat([t for t in (edges, extra) if len(t)] or [edges]).reindex(
        columns=edges.columns
    )
    shown = shown.drop_duplicates(["a", "b"], ignore_index=True)
    listed = max(len(edges), int(shown["significant"].sum()) if total > len(edges) else 0)

    communities = results.table("network/communities.tsv", "community tissue disease", "size edges")
    group = pd.Index(communities["community"]).get_indexer(nodes["community"])
    group[group < 0] = len(communities) + np.arange(np.count_nonzero(group < 0))
    weight = np.where(near["significant"], 1, 0.2) / near["rank"].to_numpy(float)
    a, b = near["a"].to_numpy(), near["b"].to_numpy()
    position, centres, radii = pack_communities(group, a, b, weight)
    communities = communities.assign(
        x=centres.real[: len(communities)],
        y=centres.imag[: len(communities)],
        radius=radii[: len(communities)],
        title=(titles := _titles(communities)),
        lines=[
            textwrap.wrap(title, int(11 * radius), max_lines=2, placeholder="…")
            for title, radius in zip(titles, radii, strict=False)
        ],
        group=[group_name("community", number) for number in communities["community"]],
    )
    colour_by = next((c for c in ("tissue", "disease") if labels(nodes, c).any()), "community")
    places = pd.DataFrame(
        {
            "id": ids,
            "community": nodes["community"],
            "degree": pd.to_numeric(nodes["degree"], errors="coerce"),
            "x": position.real,
            "y": position.imag,
            "stem": ids.map(file_name),
            "colour": nodes[colour_by].fillna(""),
        }
    )
    near = near[near["rank"] <= _share(len(ids), 10)].drop(columns="rank")
    groups = results.table("network/groups.tsv", "group kind a b")
    return DatasetNetwork(places, shown, listed, total, near, communities, groups, colour_by)


def _titles(communities: pd.DataFrame) -> list[str]:
    """The commonest tissue or disease; the disease tells communities of one tissue apart."""
    titles = []
    repeated = communities["tissue"].duplicated(keep=False)
    for row, is_repeated in zip(communities.itertuples(), repeated, strict=True):
        known = [label for label in (row.tissue, row.disease) if label not in ("", "mixed")]
        both = is_repeated and sum(map(len, known)) <= 36
        titles.append(": ".join(known[: 1 + both]) or f"community {row.community}")
    return titles


def _diseases(results: Results) -> Diseases | None:
    numbers = "weight possible mean_similarity"
    links = results.table("network/disease_edges.tsv", "a b", numbers, first=MAX_LINKS)
    if links.empty:
        return None
    links["group"] = [group_name("disease", a, b) for a, b in zip(links.a, links.b, strict=True)]
    ends = pd.unique(links[["a", "b"]].to_numpy().ravel())[:MAX_RING]
    among = links[links["a"].isin(ends) & links["b"].isin(ends)]
    order = ring_order(list(ends), zip(among["a"], among["b"], strict=True))
    nodes = results.table("network/disease_nodes.tsv", "id", "datasets")
    a, b = (pd.Index(order).get_indexer(among[end]) for end in "ab")
    cluster = find_communities(a, b, len(order), resolution=0.1, seed=0)
    colour = [PALETTE[n - 1] if 0 < n <= len(PALETTE) else OTHER for n in cluster]
    return Diseases(pd.DataFrame({"id": order, "colour": colour}).merge(nodes, how="left"), links)


def _explanations(results: Results, folder: str, feature: str, *, groups: int) -> Explanations:
    def table(name: str, text: str, numbers: str, per_key: int) -> pd.DataFrame:
        return results.table(f"{folder}/{name}", f"group {text}", numbers, per_key=per_key)

    genes = table("genes.tsv", feature, "", _share(groups, 200))
    genes = genes.groupby("group", sort=False)[feature].agg(list).reset_index(name="genes")
    terms = table("terms.tsv", "gene_set genes", "overlap size q", _share(6 * groups, 20))
    terms = terms[terms["overlap"] > 0].reset_index(drop=True)
    terms["genes"] = first_items(terms["genes"], 15)
    terms["significant"] = terms["q"] <= results.parameters().get("fdr", EnrichSettings.fdr)
    terms["label"] = terms["gene_set"].map(set_label)
    links = table("map.tsv", "a b", "jaccard", 1000).sort_values("jaccard", ascending=False)
    keys = pd.MultiIndex.from_frame(terms[["group", "gene_set"]])
    for end in "ab":
        links[end] = keys.get_indexer(pd.MultiIndex.from_frame(links[["group", end]]))
    links = links[(links["a"] >= 0) & (links["b"] >= 0)]
    order = ring_order(terms.index.tolist(), zip(links["a"], links["b"], strict=True))
    terms["seat"] = np.argsort(order)
    return Explanations(genes, terms, links, results.has(f"{folder}/terms.tsv"))


def first_items(lists: pd.Series, count: int) -> list[str]:
    """The start of each list, whose items are joined by semicolons."""
    return [";".join(items.split(";", count)[:count]) for items in lists]


def _adc(results: Results) -> Adc:
    pairs = results.table("adc/pairs.tsv", "a b note", "shared_genes genes")
    pairs = pairs.sort_values("genes", ascending=False, kind="stable", ignore_index=True)
    busiest = set(pd.unique(pairs[["a", "b"]].to_numpy().ravel())[:MAX_HEAT_MAP])
    clustered = results.table("adc/counts.tsv", "id")["id"]
    common = results.table("adc/common_genes.tsv", "gene selected")
    return Adc(
        order=[name for name in dict.fromkeys([*clustered, *sorted(busiest)]) if name in busiest],
        pairs=pairs.assign(group=pairs["a"] + " vs " + pairs["b"]),
        common=common["gene"][common["selected"] == "true"].head(200).tolist(),
        explanations=_explanations(results, "adc", "gene", groups=len(pairs)),
    )


def _rex(results: Results) -> Rex:
    comparisons = results.table(
        "rex/comparisons.tsv", "comparison dataset", "case_samples control_samples module"
    )
    each = _share(3 * len(comparisons), 10)
    hits = results.table(
        "retrievals.tsv", "query hit direction gene_sets genes", "score", per_key=each
    )
    active = results.table("rex/active_sets.tsv", "comparison gene_set", "nes q", per_key=each)
    modules = results.table("rex/modules.tsv", "level top_gene_sets top_genes", "number weight")
    for table, column, count in ((hits, "gene_sets", 3), (modules, "top_gene_sets", 4)):
        short = pd.Series(first_items(table[column], count), dtype=object)
        table[column] = short.map({s: "; ".join(map(set_label, s.split(";"))) for s in set(short)})
    for table, column in ((hits, "genes"), (modules, "top_genes")):
        table[column] = [genes.replace(";", ", ") for genes in first_items(table[column], 8)]
    active["gene_set"] = active["gene_set"].map({s: set_label(s) for s in set(active["gene_set"])})
    return Rex(
        summary=results.text("rex/summary.tsv"),
        designs=results.table("rex/designs.tsv", "dataset note"),
        comparisons=comparisons,
        hits=hits,
        active_sets=active,
        modules=modules,
        module_submodule=results.table(
            "rex/module_submodule.tsv", "module submodule", "probability"
        ),
        evaluation=results.table("rex/evaluation.tsv", "method", "queries ndcg low high"),
    )
