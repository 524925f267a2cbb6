import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.special import logit

from dataome import DataomeError, StandardizeSettings, standardize
from dataome.prepare.settings import SCALES


def table(values):
    rows, columns = np.shape(values)
    return pd.DataFrame(values, [f"G{j}" for j in range(rows)], [f"s{i}" for i in range(columns)])


def frame(dataset):
    return pd.DataFrame(dataset.values.load().T, dataset.features, dataset.obs.index)


@pytest.fixture
def logs():
    return table(np.random.default_rng(0).normal(8, 2, (300, 10)).astype(np.float32))


@pytest.fixture
def counts():
    rng = np.random.default_rng(0)
    return table(rng.poisson(rng.lognormal(6, 1, (1500, 1)) * np.geomspace(0.2, 5, 8)))


def test_log_values_pass_through(logs):
    dataset = standardize(logs)
    pd.testing.assert_frame_equal(frame(dataset), logs)
    np.testing.assert_allclose(dataset.mean, logs.mean(axis=1), rtol=1e-6)
    np.testing.assert_allclose(dataset.std, logs.std(axis=1), rtol=1e-5)


def test_size_factors_agree_with_deseq_and_ignore_one_dominant_gene(counts):
    counts.iloc[0, 0] = 10 * counts["s0"].sum()
    ratios = np.log(counts[(counts > 0).all(axis=1)])
    deseq = np.exp(ratios.sub(ratios.mean(axis=1), axis=0).median())
    ours = (counts / (2 ** frame(standardize(counts)) - 1)).median()
    np.testing.assert_allclose(ours / ours.mean(), deseq / deseq.mean(), rtol=0.01)


def test_the_unit_of_linear_values_does_not_matter(logs):
    first, second = (standardize(unit * 2**logs, scale="linear") for unit in (1, 0.001))
    np.testing.assert_allclose(first.z_scores(), second.z_scores(), atol=1e-3)


def test_negative_intensities_keep_their_order_and_give_no_gap(logs):
    intensities = 2**logs - 100
    dataset = standardize(intensities)
    assert dataset.record["scale"] == "linear"
    result, given = frame(dataset)["s0"], intensities["s0"][dataset.features]
    assert result[given.sort_values().index].is_monotonic_increasing
    assert result[given <= 0].nunique() == 1


def test_values_at_a_floor_stay_equal(logs):
    intensities = (2**logs * np.linspace(1, 3, 10)).clip(lower=150)
    dataset = standardize(intensities, scale="linear")
    at_floor = (intensities.loc[dataset.features] == 150).to_numpy()
    assert len(np.unique(frame(dataset).to_numpy()[at_floor])) == 1


def test_betas_become_m_values():
    betas = table(np.random.default_rng(0).uniform(0.01, 0.99, (50, 5)))
    np.testing.assert_allclose(frame(standardize(betas)), logit(betas) / np.log(2), atol=1e-4)


def test_gaps_get_the_features_mean_and_mostly_missing_parts_go(logs):
    logs.iloc[0, 1], logs.iloc[1, :6], logs["s9"] = np.nan, np.nan, np.nan
    dataset = standardize(logs)
    result = frame(dataset)
    assert "G1" not in result.index
    assert "s9" not in result.columns
    assert result.iloc[0, 1] == pytest.approx(logs.iloc[0].mean())
    assert dataset.record["values_imputed"] == 1


def test_the_log_of_zero_is_the_lowest_value(logs):
    lowest = logs.min().min()
    logs.iloc[3, 3] = -np.inf
    assert frame(standardize(logs)).iloc[3, 3] == lowest


def test_constant_and_rare_counts_go_though_normalising_would_vary_them(counts):
    counts.iloc[0], counts.iloc[1] = 7, [0, 0, 0, 0, 0, 0, 0, 9]
    dataset = standardize(counts)
    assert list(dataset.features) == list(counts.index[2:])
    assert (dataset.record["features_constant"], dataset.record["features_rare"]) == (1, 1)


def test_an_empty_library_is_dropped_with_a_note(counts, caplog):
    counts["s3"] = 0
    assert "s3" not in standardize(counts).obs.index
    assert "1 of its 8 samples are all zero" in caplog.text


def test_highly_variable_features_are_the_most_variable(logs):
    dataset = standardize(logs, settings=StandardizeSettings(highly_variable=20))
    assert set(dataset.features) == set(logs.std(axis=1).nlargest(20).index)


def test_a_declared_scale_is_obeyed_with_a_warning(logs, caplog):
    assert frame(standardize(2**logs, scale="log")).equals(2**logs)
    assert "look linear" in caplog.text


@pytest.mark.parametrize("scale", ["counts", "beta"])
def test_an_impossible_scale_is_refused(logs, scale):
    with pytest.raises(DataomeError, match=f"cannot be {scale}"):
        standardize(logs - 8, scale=scale)


def test_the_order_of_samples_and_features_does_not_matter(counts):
    shuffled = counts.sample(frac=1, random_state=0).sample(frac=1, axis=1, random_state=0)
    expected = frame(standardize(counts))
    found = frame(standardize(shuffled)).loc[expected.index, expected.columns]
    np.testing.assert_allclose(found, expected, rtol=1e-4)


ODD = st.sampled_from([0, 0, 1, 1, 0.5, 2, 7, -3, 900, 2.0**60, 2.0**-60, np.nan, np.inf, -np.inf])


@settings(max_examples=300)
@given(
    arrays(np.float32, st.tuples(st.integers(1, 8), st.integers(1, 6)), elements=ODD),
    st.sampled_from([None, *SCALES]),
    st.sampled_from([None, "cell"]),
    st.booleans(),
)
def test_any_matrix_gives_a_sound_dataset_or_a_message(values, scale, kind, repeats):
    given = table(values).rename(index={"G1": "G0"} if repeats else {})
    try:
        dataset = standardize(given, settings=StandardizeSettings(scale=scale, sample_kind=kind))
    except DataomeError:
        return
    result = dataset.to_anndata().to_df().to_numpy(float)
    assert np.isfinite(dataset.z_scores()).all()
    np.testing.assert_allclose(dataset.mean, result.mean(axis=0), rtol=1e-4, atol=1e-6)
    np.testing.assert_allclose(dataset.std, result.std(axis=0, ddof=1), rtol=1e-3)
