import runpy

import numpy as np
import pandas as pd
import pytest

import dataome


@pytest.mark.parametrize(
    "name", ["1: s x", "2: s x, sparse", "3: s log x", "4: log(x + 1e-10), sparse"]
)
def test_the_papers_scenarios_have_its_power_and_rate(simulations, name):
    (weak, _), (strong, false) = simulations.scenario(name, [10, 200], pairs=120)
    assert weak < 0.5 < 0.9 < strong
    assert false <= 0.2


def test_more_shared_cell_types_give_more_genes(simulations):
    datasets = simulations.overlapping_cell_types(cells=600, genes=2000)
    counts = dataome.interrelate_collection(datasets).counts
    assert counts.loc["1", "3"] > counts.loc["2", "3"] > counts.loc["1", "2"] > 0


def test_unrelated_modules_fool_only_the_published_test(simulations):
    table = dataome.interrelated_genes(
        *simulations.unrelated_modules(cells=300, genes=1500, size=10)
    )
    assert table.dcor_selected.mean() > 0.9
    assert not table.selected.any()


def test_genes_that_swapped_modules_are_the_most_rewired(modular):
    second = modular("y", 200)
    swapped = second.features.to_numpy(copy=True)
    swapped[[0, 1]] = swapped[[1, 0]]
    renamed = dataome.Dataset.from_values("y", second.values.load(), features=swapped)
    table = dataome.interrelated_genes(modular("x", 200), renamed, k=15)
    assert set(table.nlargest(2, "rewiring").gene) == {"G0000", "G0001"}


def test_mislabelled_bulk_genes_are_rarely_selected(test_data):
    first = dataome.correlate(dataome.standardize(test_data / "GSE1992.tsv.gz"))
    table, false = pd.read_csv(test_data / "GSE3143.tsv.gz", sep="\t", index_col=0), []
    for seed in range(3):
        names = table.index.to_numpy(copy=True)
        moved = np.random.default_rng(seed).choice(len(names), len(names) // 2, replace=False)
        names[moved] = names[np.roll(moved, 1)]
        genes = dataome.interrelated_genes(first, dataome.standardize(table.set_axis(names)))
        false += list(genes.gene[genes.selected].isin(names[moved]))
    assert len(false) >= 100
    assert np.mean(false) <= 0.05


@pytest.fixture(scope="module")
def donor(shared):
    return dataome.correlate(
        dataome.standardize(shared / "data/single-cell/pbmc_zheng_donorA.h5ad")
    )


def test_mislabelled_single_cell_genes_are_rarely_selected(shared, donor, tmp_path):
    mislabel = runpy.run_path(str(shared / "tools/measure.py"))["mislabel_half"]
    source, false = shared / "data/single-cell/pbmc_kang_ctrl.h5ad", []
    for seed in range(5):
        wrong = mislabel(source, tmp_path / "x.h5ad", np.random.default_rng(seed))
        genes = dataome.interrelated_genes(donor, dataome.standardize(tmp_path / "x.h5ad"))
        false += list(genes.gene[genes.selected].isin(wrong))
    assert len(false) >= 100
    assert np.mean(false) <= 0.05


def test_intact_pbmc_give_twice_the_published_genes(shared, donor):
    other = dataome.standardize(shared / "data/single-cell/pbmc3k_raw.h5ad")
    genes = dataome.interrelated_genes(donor, other)
    assert genes.selected.sum() >= 2 * genes.dcor_selected.sum() > 200
