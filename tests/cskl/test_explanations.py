from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from factor_models import GENES, principal_axes, programmes, study

from dataome import compare, compare_explanations, decompose, explain, explanation_curve
from dataome.cskl.selection import Objective, Pair, select

COMMON = programmes(99, count=1)
COMMON_GENES = set(GENES[COMMON[0] != 0])


def carriers(count, start=0):
    """Studies with programmes of their own, and one in common."""
    return [
        decompose(study(f"s{i}", np.vstack([programmes(i, 2), COMMON]), i, samples=60))
        for i in range(start, start + count)
    ]


@pytest.mark.parametrize("worst", [False, True])
@pytest.mark.parametrize("seed", range(10))
def test_selection_reaches_the_optimum_of_brute_force(seed, worst):
    rng = np.random.default_rng(seed)
    p, q = (np.linalg.qr(rng.normal(size=(12, 3)))[0] for _ in range(2))
    weights = np.add.outer(rng.random(3), rng.random(3))

    def value(rows):
        return np.sum(weights * (p[list(rows)].T @ q[list(rows)]) ** 2)

    objective = Objective(np.hstack([p, q]), [Pair(slice(0, 3), slice(3, 6), weights)])
    best = (min if worst else max)(map(value, combinations(range(12), 4)))
    assert value(select(objective, 4, worst=worst)[0]) == pytest.approx(best, rel=1e-4)


@pytest.mark.parametrize("published", [False, True])
@pytest.mark.parametrize("count", [2, 5])
def test_the_common_programme_is_the_explanation(count, published):
    genes = explain(carriers(count), k=50, published=published)
    assert len(genes) == 50
    assert genes["score"].is_monotonic_decreasing
    assert len(COMMON_GENES.intersection(genes["feature"])) >= 47


def test_published_scores_sum_to_the_selection_s_share_of_equation_2():
    datasets = [study(f"s{i}", programmes(0), i) for i in range(2)]
    (p, lambdas), (q, mus) = (principal_axes(dataset.values.load()) for dataset in datasets)
    genes = explain(map(decompose, datasets), k=40, published=True)
    rows, weights = np.isin(GENES, genes["feature"]), np.add.outer(lambdas, mus)
    share = np.sum(weights * (p[rows].T @ q[rows]) ** 2) / np.sum(weights * (p.T @ q) ** 2)
    assert genes["score"].sum() == pytest.approx(share, rel=1e-3)


def test_best_and_worst_lie_on_either_side_of_random_selections():
    signatures = carriers(2)
    best, worst = (explanation_curve(signatures, worst=w, published=True) for w in (False, True))
    assert (best["cskl"] < best["cskl_random"])[:-1].all()
    assert (worst["cskl"] > worst["cskl_random"])[:-1].all()
    assert best["cskl_random"].iloc[-1] == pytest.approx(compare(signatures)["cskl"][0], rel=1e-4)


def test_two_cliques_with_one_programme_have_alike_explanations():
    curve = compare_explanations(carriers(3), carriers(3, start=3)).set_index("k")
    near = curve.loc[40:70].iloc[-1]
    assert near["jaccard"] > 0.7 > 0.1 > near["jaccard_random"]
    assert curve["jaccard"].iloc[-1] == 1


def test_groups_are_explained_as_each_would_be_alone(tmp_path, cli):
    signatures = carriers(3)
    for signature in signatures:
        signature.save(tmp_path / "s" / signature.id)
    rows = "group\ta\tb\npair\ts1\ts0\nall\ts0\ts1\nall\ts0\ts2\nall\ts1\ts2\n"
    (tmp_path / "groups.tsv").write_text(rows)
    options = ["--groups", tmp_path / "groups.tsv", "--background", tmp_path / "background.tsv"]
    cli("explain", tmp_path / "s", "-k", 20, *options, "-o", tmp_path / "genes.tsv")
    genes = pd.read_csv(tmp_path / "genes.tsv", sep="\t").groupby("group")["feature"].agg(list)
    assert genes["pair"] == list(explain(signatures[:2], k=20)["feature"])
    assert genes["all"] == list(explain(signatures, k=20)["feature"])
    background = pd.read_csv(tmp_path / "background.tsv", sep="\t")
    assert set(background["features"][0].split(";")) == set(GENES)


def test_datasets_without_common_features_show_their_ids(tmp_path, cli):
    for name, genes in ("x", slice(0, 300)), ("y", slice(300, None)):
        decompose(study(name, programmes(0), 0, genes=genes)).save(tmp_path / "s" / name)
    assert "share no feature: one has G" in cli.fails(
        "explain", tmp_path / "s", "-o", tmp_path / "g"
    )
