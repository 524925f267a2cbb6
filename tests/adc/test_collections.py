import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy as scipy_hierarchy

from dataome import DataomeError, correlate, hub_genes, interrelate_collection, interrelated_genes
from dataome.adc import choice, hierarchy

PAIRS = pd.DataFrame(
    [
        ("a", "b", 10),
        ("a", "c", 200),
        ("a", "d", 4),
        ("b", "c", 20),
        ("b", "d", 100),
        ("c", "d", 0),
    ],
    columns=["a", "b", "genes"],
)


def test_clustering_is_average_linkage_on_reciprocals_in_leaf_order():
    counts, merges = hierarchy.cluster(hierarchy.count_matrix(PAIRS))
    assert list(counts.index) == list(counts.columns) == ["a", "c", "b", "d"]
    assert list(merges.distance) == pytest.approx([1 / 200, 1 / 100, (0.1 + 0.25 + 0.05 + 2) / 4])
    assert list(scipy_hierarchy.leaves_list(merges.to_numpy(float))) == [0, 1, 2, 3]


def test_a_pair_not_compared_is_as_far_apart_as_its_shortest_path():
    chain = pd.DataFrame({"a": ["a", "b", "x"], "b": ["b", "c", "y"], "genes": [100, 50, 10]})
    _, merges = hierarchy.cluster(hierarchy.count_matrix(chain))
    assert list(merges.distance) == pytest.approx([0.01, (0.02 + 0.03) / 2, 0.1, 2])


def test_the_best_reference_shares_the_most_genes():
    table = hierarchy.references(PAIRS)
    assert list(table[table["rank"] == 1].reference) == ["c", "d", "a", "b"]
    assert list(table[table["id"] == "c"].reference) == ["a", "b"]


def test_integration_adds_the_closest_dataset_next():
    apart = pd.DataFrame({"a": ["e"], "b": ["f"], "genes": [7]})
    table = hierarchy.integration_order(hierarchy.count_matrix(pd.concat([PAIRS, apart])))
    assert list(table["id"]) == ["c", "a", "b", "d", "e", "f"]
    assert list(table.joins) == ["", "c", "c", "b", "", "e"]


def test_the_summary_agrees_with_its_pairs(modular):
    sets = {name: modular(name, genes=range(start, 300)) for start, name in enumerate("xyz")}
    summary = interrelate_collection(sets.values(), fdr=0.3)
    tables = {p: interrelated_genes(sets[p[0]], sets[p[1]], fdr=0.3) for p in ("xy", "xz", "yz")}
    chosen = {pair: set(table.gene[table.selected]) for pair, table in tables.items()}
    assert [summary.counts.loc[b, a] for a, b in chosen] == [len(c) for c in chosen.values()]
    common = summary.common_genes.set_index("gene")
    assert set(common.index[common.selected]) == set.intersection(*chosen.values()) != set()
    assert common.pairs_tested["G0001"] == 1
    assert set(summary.genes.gene[summary.genes.group == "x vs z"]) == chosen["xz"]


def test_edges_are_significant_free_of_shared_samples_and_strongest_first():
    table = PAIRS.assign(
        similarity=[1, 3, 9, 8, 2, 0], q=[0, 0, 0.5, 0, 0, 0], shared_samples=[0, 0, 0, 2, 0, 0]
    )
    edges = choice.strongest_edges([table[:2], table[2:]], list("abcd"), fdr=0.05, limit=3)
    assert list(edges.a + edges.b) == ["ac", "bd", "ab"]


@pytest.mark.parametrize("all_links_up_to", [100, 2])
def test_without_a_network_the_alike_are_paired(modular, monkeypatch, all_links_up_to):
    monkeypatch.setattr(choice, "_ALL_LINKS_UP_TO", all_links_up_to)
    datasets = []
    for kind, name in zip([0, 1, 2, 1, 0, 2], "abcdef", strict=True):
        made = correlate(modular(name))
        order = np.random.default_rng(kind).permutation(300)
        datasets.append(type(made)(name, 60, made.genes[order], made.values, made.neighbours))
    pairs = choice.most_alike(datasets, list("abcdef"), limit=3)
    assert set(pairs.a + pairs.b) == {"ae", "bd", "cf"}


GENES = pd.DataFrame({"gene": ["Cd4", "Lck", "Zap70", "Actb"], "selected": [True] * 3 + [False]})
LINKS = [("LCK", "CD4"), ("CD4", "LCK"), ("LCK", "ZAP70"), ("LCK", "LCK"), ("ACTB", "CD4")]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Gene 1\tGene 2\tWeight\tNetwork group\tNetwork\n", "{}\t{}\t0.1\tPhysical\tA-2010\n"),
        ("Gene\tScore\nCD4\tZAP70\n\nGene 1\tGene 2\tWeight\n", "{}\t{}\t0.1\n"),
        ("#node1\tnode2\tnode1_string_id\tcombined_score\n", "{}\t{}\t9606.ENSP1\t0.9\n"),
        ("stringId_A\tstringId_B\tpreferredName_A\tpreferredName_B\n", "P1\tP2\t{}\t{}\n"),
        ("", "{},{}\r\n"),
    ],
    ids=["genemania", "genemania-report", "string", "string-api", "no-header"],
)
def test_hubs_count_distinct_selected_partners(tmp_path, header, row):
    (tmp_path / "links").write_text(header + "".join(row.format(*link) for link in LINKS))
    assert hub_genes(GENES, tmp_path / "links").to_numpy().tolist() == [
        ["Lck", 2, "Cd4;Zap70"],
        ["Cd4", 1, "Lck"],
        ["Zap70", 1, "Lck"],
    ]


def test_interactions_under_other_names_are_refused(tmp_path):
    (tmp_path / "links").write_text("node1\tnode2\n9606.ENSP1\t9606.ENSP2\n")
    with pytest.raises(DataomeError, match=r"none of the tested genes \(it has 9606"):
        hub_genes(GENES, tmp_path / "links")


def test_hubs_take_a_selection_of_ones_and_zeros(tmp_path):
    (tmp_path / "links").write_text("LCK\tCD4\nLCK\tZAP70\nACTB\tCD4\n")
    found = hub_genes(GENES.astype({"selected": int}), tmp_path / "links")
    assert found["partners"].tolist() == ["Cd4;Zap70", "Lck", "Lck"]
