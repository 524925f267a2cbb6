import numpy as np
import pandas as pd
import pytest
from scipy import stats

from dataome import DataomeError
from dataome.rex import baselines, evaluation
from dataome.rex.ontology import Ontology, label_comparisons

OBO = """format-version: 1.2
ontology: toy

[Term]
id: T:0
name: disease

[Term]
id: T:1
name: cancer
is_a: T:0 ! disease

[Term]
id: T:2
name: leukemia
alt_id: T:20
is_a: T:1

[Term]
id: T:3
name: glioma
is_a: T:1
is_a: T:4

[Term]
id: T:4
name: brain disease
is_a: T:0
"""
COMPARISONS = pd.DataFrame(
    {
        "dataset": list("aab"),
        "study": list("aab"),
        "case": ["AML", "GBM", "AML"],
        "interpretable": True,
    }
)


@pytest.fixture
def ontology(tmp_path):
    (tmp_path / "toy.dat").write_text(OBO)
    return Ontology.read(tmp_path / "toy.dat")


def test_gain_is_the_jaccard_index_of_ancestors_without_the_root(ontology):
    expected = [[1, 1 / 4, 0], [1 / 4, 1, 1 / 3], [0, 1 / 3, 1]]
    np.testing.assert_allclose(ontology.gains(["T:2", "T:3", "T:4"]), expected)


@pytest.mark.parametrize("text", ["T:2", "T_2", "T:20", "Leukemia", "http://example.org/obo/T_2"])
def test_terms_are_found_as_people_write_them(ontology, text):
    assert ontology.find(text) == "T:2"


def test_the_most_specific_line_labels_a_comparison(ontology, tmp_path):
    (tmp_path / "terms.csv").write_text("dataset,condition,term\na,,T:1\n,aml,T:2\nb,AML,T:4\n")
    labels = label_comparisons(COMPARISONS, ontology, tmp_path / "terms.csv")
    assert labels["term"].tolist() == ["T:2", "T:1", "T:4"]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("condition,term\nAML,T:9\n", "line 2 has the term T:9"),
        ("condition,term\nflu,T:1\n", "names none"),
        ("condition,code\nAML,T:1\n", "it needs term"),
    ],
)
def test_unusable_terms_are_refused(ontology, tmp_path, table, cause):
    (tmp_path / "terms.csv").write_text(table)
    with pytest.raises(DataomeError, match=cause):
        label_comparisons(COMPARISONS, ontology, tmp_path / "terms.csv")


def test_ndcg_leaves_out_the_own_family_and_queries_without_a_relative():
    gains = pd.DataFrame([[1, 1, 0.5, 0], [1, 1, 0.5, 0], [0.5, 0.5, 1, 0], [0, 0, 0, 1]])
    scores = {"right": gains.to_numpy(), "wrong": -gains.to_numpy()}
    found = evaluation.ndcg(scores, gains, np.array(list("aabc")), seed=0)
    assert found.index.tolist() == [0, 1, 2]
    assert found["right"].tolist() == [1, 1, 1]
    assert found.loc[0, "wrong"] == pytest.approx(1 / np.log2(3))


def test_intervals_are_paired():
    rng = np.random.default_rng(0)
    reference = rng.random(100)
    results = pd.DataFrame(
        {"better": reference + rng.normal(0.05, 0.01, 100), "Spearman": reference}
    )
    tables = evaluation.tables(results, seed=0)
    row = tables["evaluation"].iloc[0]
    assert row["high"] - row["low"] == pytest.approx(3.92 * stats.sem(reference), rel=0.1)
    assert 0.045 < row["difference_low"] < row["difference_high"] < 0.055
    assert tables["evaluation_tests"]["q"][0] < 1e-10


def test_spearman_ranks_each_pair_on_its_shared_genes():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(60, 4))).rename(index=str)
    table.iloc[:20, 0] = table.iloc[45:, 2] = np.nan
    found = baselines.spearman([column.dropna() for _, column in table.items()])
    np.testing.assert_allclose(found, table.corr("spearman"))
