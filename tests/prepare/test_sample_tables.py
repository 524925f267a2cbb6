import numpy as np
import pandas as pd
import pytest

from dataome import DataomeError
from dataome.prepare.sample_tables import add_sample_table, match_names
from dataome.prepare.subsets import groups, passing


@pytest.fixture
def annotate(tmp_path):
    def add(text, names=("a1", "b2", "c3"), **columns):
        (tmp_path / "samples.dat").write_text(text)
        obs = pd.DataFrame(columns, index=list(names))
        return add_sample_table(obs, tmp_path / "samples.dat", "study")

    return add


@pytest.mark.parametrize(
    ("in_matrix", "typed"),
    [
        ("X1", "1"),
        ("X786.0", "786-0"),
        ("TCGA.A1.A0SB", "TCGA-A1-A0SB"),
        ("Control_01", "control 1"),
        ("007", "7"),
        ("/data/HBR_1/HBR_1.sorted.bam", "HBR_1"),
        ("GSM123_liver.CEL.gz", "GSM123"),
    ],
)
def test_names_match_as_r_and_people_rewrite_them(in_matrix, typed):
    assert list(match_names(["other", in_matrix], [typed, "other"])) == [1, 0]
    assert list(match_names(["other", typed], [in_matrix, "other"])) == [1, 0]


@pytest.mark.parametrize(
    ("names", "listed"),
    [
        (["a.1"], ["a-1", "a 1"]),
        (["s1_11"], ["s11_1"]),
        (["CD4+"], ["CD4-"]),
        (["X1"], ["Y1"]),
    ],
)
def test_doubtful_names_do_not_match(names, listed):
    assert list(match_names(names, listed)) == [-1]


@pytest.mark.parametrize(
    "text",
    [
        "sample,group\nc3,z\na1,x\nb2,y\nextra,w\n",
        "group;Name\nz;C3\nx;A1\ny;B2\n",
        "group\na1\tx\nb2\ty\nc3\tz\n",
        "sample,a1,c3,b2\ngroup,x,z,y\n",
        "Table S1\n\nsample,group\na1,x\na1,x\nb2,y\nc3,z\n",
    ],
    ids=["shuffled", "names last", "R's short header", "turned", "title and a repeated row"],
)
def test_a_table_is_lined_up_with_the_matrix(annotate, text):
    assert annotate(text).to_dict("list") == {"group": ["x", "y", "z"]}


def test_a_table_without_a_header_keeps_its_first_sample(annotate):
    assert list(annotate("a1,x\nb2,y\nc3,z\n")["column 2"]) == ["x", "y", "z"]


def test_samples_may_be_listed_by_their_titles(annotate):
    obs = annotate("sample,group\ntwo,y\none,x\n", ["GSM1", "GSM2"], title=["one", "two"])
    assert list(obs["group"]) == ["x", "y"]


def test_a_few_unmatched_names_are_listed_and_left_empty(annotate, caplog):
    obs = annotate("sample,group\na1,NA\nb2,y\nc33,z\n")
    assert list(obs["group"].isna()) == [True, False, True]
    assert "(c3)" in caplog.text
    assert "c33" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sample,group\nu,x\nv,y\nw,z\n", r"a1, b2, c3.*u, v, w"),
        ("sample,group\na1,x\na1,y\nb2,y\nc3,z\n", "describes a1 in more than one way"),
        ("2 2 1\n# x y\n0 1\n", "2 labels and study has 3"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(annotate, text, message):
    with pytest.raises(DataomeError, match=message):
        annotate(text)


def test_cls_and_sdrf(annotate):
    assert list(annotate("3 2 1\n# ALL AML\n0 1 0\n")["class"]) == ["ALL", "AML", "ALL"]
    sdrf = "Source Name\tCharacteristics[sex]\tAssay Name\np\tf\tb2\nq\tm\ta1\nr\tf\tc3\n"
    assert list(annotate(sdrf)["sex"]) == ["m", "f", "f"]


OBS = pd.DataFrame({"Cell type": ["B", "T", None, "NK", "T"], "day": [0.0, 7.0, 7.0, np.nan, 0.0]})


@pytest.mark.parametrize(
    ("filters", "kept"),
    [
        (["cell_type=t"], [1, 4]),
        (["Cell type = B | NK"], [0, 3]),
        (["Cell type!=T", "day=7"], [2]),
        (["day!="], [0, 1, 2, 4]),
    ],
)
def test_filters(filters, kept):
    assert list(passing(OBS, filters, "study")) == kept


@pytest.mark.parametrize(
    ("text", "message"), [("day", "no ="), ("week=1", "Cell type, day"), ("day=8", "0, 7")]
)
def test_a_mistaken_filter_shows_the_choices(text, message):
    with pytest.raises(DataomeError, match=message):
        passing(OBS, [text], "study")


def test_groups_leave_out_empty_cells():
    found = {value: list(rows) for value, rows in groups(OBS["Cell type"]).items()}
    assert found == {"B": [0], "NK": [3], "T": [1, 4]}


def test_slips_of_case_make_no_group_but_genotypes_do():
    column = pd.Series(["Liver", "liver", "liver.", "liver", "AA", "Aa"])
    sizes = {value: len(rows) for value, rows in groups(column).items()}
    assert sizes == {"AA": 1, "Aa": 1, "liver": 4}
