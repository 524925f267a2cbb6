import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from dataome import standardize
from dataome.prepare.scales import are_cells, judge_scale

rng = np.random.default_rng(0)
LEVELS = rng.lognormal(4, 2, 2000)
COUNTS = rng.poisson(LEVELS * rng.uniform(0.5, 2, (30, 1))).astype(float)
LINEAR = LEVELS * rng.lognormal(0, 0.3, (30, 2000))
LOG = np.log2(LINEAR)


@pytest.mark.parametrize(
    ("values", "scale"),
    [
        pytest.param(COUNTS, "counts", id="reads"),
        pytest.param(rng.poisson(0.2, (30, 2000)), "counts", id="shallow UMIs"),
        pytest.param(COUNTS + rng.random(2000) * (rng.random(2000) < 0.4), "counts", id="salmon"),
        pytest.param(LINEAR, "linear", id="intensities"),
        pytest.param(np.rint(LINEAR - 40), "linear", id="whole intensities below zero"),
        pytest.param(COUNTS / COUNTS.sum(axis=1, keepdims=True), "linear", id="fractions"),
        pytest.param(rng.lognormal(0, 0.6, (30, 2000)), "linear", id="ratios"),
        pytest.param(LOG, "log", id="log2"),
        pytest.param(np.log10(LINEAR + 1), "log", id="log10"),
        pytest.param(np.log1p(COUNTS), "log", id="log counts"),
        pytest.param(LOG - LOG.mean(axis=0), "log", id="log ratios"),
        pytest.param(rng.normal(27, 3, (30, 2000)), "log", id="log protein intensities"),
        pytest.param((LOG - LOG.mean(axis=0)) / LOG.std(axis=0), "scaled", id="z-scores"),
        pytest.param(rng.beta(0.4, 0.4, (30, 2000)), "beta", id="betas"),
    ],
)
def test_the_scale_is_judged_from_the_values(values, scale):
    values = values.astype(np.float32)
    values[0, :50] = np.nan
    assert judge_scale(values) == scale


def test_percent_methylation_gives_the_same_as_betas():
    betas = pd.DataFrame(rng.beta(0.4, 0.4, (200, 6)), [f"cg{j:08}" for j in range(200)])
    percent, fraction = standardize(100 * betas), standardize(betas)
    assert percent.record["scale"] == "beta"
    np.testing.assert_allclose(percent.values.load(), fraction.values.load(), atol=1e-3)


def test_cells_are_told_from_bulk_however_they_are_stored():
    cells, bulk = rng.poisson(0.1, (80, 2000)), np.tile(COUNTS, (3, 1))
    bulk[:, :1400] = 0
    for stored in (np.asarray, sparse.csr_matrix):
        assert are_cells(stored(cells), len(cells))
        assert not are_cells(stored(bulk), len(bulk))


@pytest.mark.parametrize("sheet", ["bulk/samplesheet-mouse.csv", "demo/samplesheet.csv"])
def test_real_studies_are_judged_as_declared(shared, sheet):
    sheet = shared / "data" / sheet
    for row in pd.read_csv(sheet).itertuples():
        record = standardize(sheet.parent / row.path).record
        assert (row.id, record["scale"], record["single_cell"]) == (row.id, row.scale, False)
