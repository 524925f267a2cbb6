from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dataome import DataomeError, RexSettings
from dataome.rex import design
from dataome.rex.design import find_design
from dataome.rex.vocabulary import Vocabulary


def crossed(replicates=3, **factors):
    rows = [row for row in product(*factors.values()) for _ in range(replicates)]
    return pd.DataFrame(rows, columns=list(factors))


def found(samples, settings=None, factors=()):
    comparisons = find_design(samples, settings or RexSettings(), factors=factors).comparisons
    return {(one.case, one.control, one.context) for one in comparisons}


TWO_BY_TWO = crossed(genotype=["WT", "KO"], treatment=["vehicle", "drug"])


def test_each_factor_is_compared_with_the_other_held_equal():
    assert found(TWO_BY_TWO) == {
        ("KO", "WT", "treatment=vehicle"),
        ("KO", "WT", "treatment=drug"),
        ("drug", "vehicle", "genotype=WT"),
        ("drug", "vehicle", "genotype=KO"),
    }


@given(st.lists(st.integers(1, 5), min_size=12, max_size=12))
def test_named_factors_give_what_brute_force_gives(sizes):
    cells = list(product("ab", "klm", "xy"))
    samples = pd.DataFrame(np.repeat(cells, sizes, axis=0), columns=["f", "g", "h"])
    groups = {
        cell: frozenset(rows) for cell, rows in samples.groupby(["f", "g", "h"]).groups.items()
    }
    expected = {
        frozenset([groups[first], groups[second]])
        for first, second in combinations(cells, 2)
        if sum(a != b for a, b in zip(first, second, strict=True)) == 1
        and min(len(groups[first]), len(groups[second])) >= 3
    }
    comparisons = find_design(samples, factors=["f", "g", "h"]).comparisons
    sides = [frozenset(map(frozenset, (c.case_samples, c.control_samples))) for c in comparisons]
    assert len(sides) == len(expected)
    assert set(sides) == expected


CLUTTER = {
    "identifier": [f"x{i}" for i in range(12)],
    "PatientID": list("abc") * 4,
    "age at diagnosis (years)": [30, 40] * 6,
    "processed": ["2020-01-05", "2020-02-11"] * 6,
    "purity": np.linspace(0, 1, 12),
    "organism": ["mouse"] * 12,
    "gt_code": [0] * 6 + [1] * 6,
    "group": list(TWO_BY_TWO["genotype"] + "_" + TWO_BY_TWO["treatment"]),
    "sex": list("FFMFMMMFFMFM"),
    "smoker": ["yes", None, "no", "no"] * 3,
}


@pytest.mark.parametrize("columns", [*([name] for name in CLUTTER), list(CLUTTER)])
def test_clutter_neither_removes_nor_adds_comparisons(columns):
    clutter = pd.DataFrame(CLUTTER)[columns]
    assert found(pd.concat([clutter, TWO_BY_TWO], axis="columns")) == found(TWO_BY_TWO)


def test_the_reason_for_ignoring_each_column_is_kept():
    ignored = find_design(TWO_BY_TWO.assign(**CLUTTER)).ignored
    assert ignored["PatientID"] == "neutral"
    assert ignored["processed"] == "date"
    assert ignored["purity"] == "measurement"
    assert ignored["gt_code"] == "restates genotype"
    assert ignored["group"].startswith("combines genotype, treatment")


def test_a_restatement_with_a_slip_does_not_wipe_out_the_comparison():
    samples = crossed(10, disease=["normal", "tumor"]).assign(group=["N"] * 9 + ["T"] * 11)
    assert found(samples) == {("tumor", "normal", "")}


def test_factors_with_unknown_names_are_held_equal_when_crossed():
    assert len(found(crossed(alpha=["p", "q"], beta=["r", "s"], gamma=["t", "u"]))) == 12


def test_each_dose_is_compared_with_the_untreated():
    samples = pd.concat(
        [crossed(drug=["none"], dose=["0"]), crossed(drug=["A", "B"], dose=["1", "10"])]
    )
    comparisons = find_design(samples).comparisons
    assert {(c.case, c.context) for c in comparisons if c.interpretable} == {
        (drug, f"dose={dose}") for drug in "AB" for dose in ("1", "10")
    }
    assert len(comparisons) == 8


def test_a_property_of_the_cases_alone_leaves_the_main_comparison():
    samples = crossed(6, disease=["normal", "tumor"]).assign(stage=[None] * 6 + ["I", "II"] * 3)
    assert found(samples) == {("tumor", "normal", "")}


def test_a_confounded_pair_is_not_compared():
    samples = pd.concat(
        [
            crossed(treatment=["control", "A"], tissue=["liver"]),
            crossed(treatment=["control", "B"], tissue=["kidney"]),
        ]
    )
    assert {pair[:2] for pair in found(samples)} == {
        ("A", "control"),
        ("B", "control"),
        ("liver", "kidney"),
    }


def test_cell_lines_measured_once_per_treatment_are_replicates():
    samples = crossed(1, cell_line=list("abcde"), treatment=["DMSO", "x", "y"])
    assert found(samples) == {("x", "DMSO", ""), ("y", "DMSO", ""), ("y", "x", "")}


def test_a_long_series_is_compared_with_its_start_unless_published():
    samples = crossed(time=[f"{hours} h" for hours in range(0, 20, 2)])
    assert {control for _, control, _ in found(samples)} == {"0 h"}
    assert len(found(samples, RexSettings(published=True))) == 45


def test_declared_factors_of_an_sdrf_come_before_characteristics():
    samples = TWO_BY_TWO.set_axis(["Characteristics [strain]", "Factor Value [light]"], axis=1)
    assert found(samples) == found(samples, factors=["Light"]) == {("drug", "vehicle", "")}


def test_titles_are_the_last_resort():
    titles = [f"{group} rep{number}" for group in ("Control", "siTP53") for number in (1, 2, 3)]
    assert found(pd.DataFrame({"title": titles})) == {("siTP53", "Control", "")}


def test_spellings_of_one_value_are_one_group():
    samples = pd.DataFrame({"disease": ["Normal", "normal ", "Normal", "AML", "AML", "AML", "NA"]})
    assert found(samples) == {("AML", "Normal", "")}


@pytest.mark.parametrize(
    ("column", "values", "controls"),
    [
        ("disease", ["abnormal", "non-small cell", "small cell", "normal-like", "basal-like"], []),
        ("disease", ["normoglycemic control", "diabetes"], [0]),
        ("agent", ["vehicle (0.1% DMSO)", "control 24 h", "WT1", "10 uM drug"], [0, 1]),
        ("diabetes", ["poor control", "good control"], []),
        ("genotype", ["Wild-Type", "wildtype", "wild_type", "KO"], [0, 1, 2]),
        ("class", ["healthy controls", "Normal tissue", "tumor", "sepsis"], [0, 1]),
        ("tissue", ["Liver Non-Tumor Tissue", "Liver Tumor Tissue"], [0]),
        ("source", ["normal liver", "liver carcinoma"], [0]),
        ("dose", ["0 µM", "0.5 µM", "10 µM"], [0]),
        ("bloodDrawDay", ["d0", "d7"], [0]),
        ("grade", ["0", "1"], []),
    ],
)
def test_controls_are_whole_values(column, values, controls):
    flags = Vocabulary.parse("default", "default").find_controls(column, values)
    assert np.flatnonzero(flags).tolist() == controls


def test_both_lists_can_be_replaced_or_extended():
    samples = crossed(batch=["KO", "WT"], diet=["chow", "fat"])
    replaced = RexSettings(neutral_factors="diet", control_values="KO")
    assert found(samples, replaced) == {("WT", "KO", "")}
    extended = find_design(samples, RexSettings(control_values="default, fat")).comparisons
    assert [(c.case, c.interpretable) for c in extended] == [("chow", True)]


@pytest.mark.parametrize(
    ("samples", "cause"),
    [
        (pd.DataFrame(index=range(9)), "give a sample table"),
        (crossed(2, disease=["normal", "tumor"]), "disease: too few samples per value"),
        (crossed(2, genotype=["WT", "KO"], treatment=["a", "b"]), "name fewer factors"),
    ],
)
def test_a_study_without_comparisons_says_why(samples, cause):
    result = find_design(samples)
    assert not result.comparisons
    assert cause in result.note


def test_an_unknown_factor_is_refused_with_the_choices():
    with pytest.raises(DataomeError, match=r"no sample column dose.*genotype, treatment"):
        find_design(TWO_BY_TWO, factors=["dose"])


def test_past_the_limit_the_interpretable_comparisons_are_kept(monkeypatch):
    monkeypatch.setattr(design, "MAX_COMPARISONS", 3)
    result = find_design(crossed(treatment=["a", "b", "c", "mock"]))
    assert [one.control for one in result.comparisons] == ["mock"] * 3
    assert "only the first 3" in result.note


@pytest.mark.parametrize(
    ("study", "count", "interpretable"),
    [
        ("GSE781", 1, 1),
        ("GSE59654", 4, 2),
        ("Dyrskjot2004_bladder", 10, 4),
        ("Lenz2008_DLBCL", 0, 0),
    ],
)
def test_real_sample_tables(test_data, study, count, interpretable):
    samples = pd.read_csv(test_data / f"{study}.samples.tsv", sep="\t", index_col=0)
    flags = [one.interpretable for one in find_design(samples).comparisons]
    assert (len(flags), sum(flags)) == (count, interpretable)
