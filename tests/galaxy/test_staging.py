import json
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from dataome.errors import DataomeError
from dataome.io.samplesheet import read_samplesheet


@pytest.fixture
def staging(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return SimpleNamespace(**runpy.run_path(str(root / "galaxy/staging.py")))


@pytest.fixture
def stage(staging, tmp_path):
    """Make the sheet for collections of files that each hold their own identifier."""

    def make(attributes=None, **collections):
        files = {column: {} for column in collections}
        for column, names in collections.items():
            for number, name in enumerate(names):
                (tmp_path / f"{column}{number}.dat").write_text(name)
                files[column][name] = str(tmp_path / f"{column}{number}.dat")
        Path("inputs.json").write_text(json.dumps(files))
        Path("table").write_text(attributes or "")
        staging.sheet("inputs.json", attributes and "table")
        return read_samplesheet(staging.SHEET).rows.set_index("id")

    return make


def test_odd_identifiers_keep_their_own_files(stage):
    names = ["a b", "a_b", "a/b", "..", '"é" $x', "=1+1", "007", "NA"]
    rows = stage(path=names, samples=names[::-1])
    for column in ("path", "samples"):
        assert {name: Path(path).read_text() for name, path in rows[column].items()} == dict(
            zip(names, names, strict=True)
        )


def test_file_names_match_up_to_the_first_dot(stage):
    rows = stage("id,tissue\nB,skin\nA,lung\n", path=["A.tsv", "B.tsv.gz"], samples=["B.meta.csv"])
    assert rows["tissue"].to_dict() == {"A.tsv": "lung", "B.tsv.gz": "skin"}
    assert rows.loc["A.tsv", "samples"] == ""
    assert Path(rows.loc["B.tsv.gz", "samples"]).read_text() == "B.meta.csv"


@pytest.mark.parametrize(
    ("samples", "message"),
    [(["C"], "C: is not named"), (["A.3"], "A.3: is not named"), (["B.x", "B.y"], "both look")],
)
def test_a_sample_table_is_never_given_to_a_matrix_by_guess(stage, samples, message):
    with pytest.raises(DataomeError, match=message):
        stage(path=["A.1", "A.2", "B"], samples=samples)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,tissue\nA,lung\n", "no row for B"),
        ("id,tissue\nA,lung\nA,skin\nB,skin\n", "A twice"),
        ("disease,tissue\nflu,lung\n", "no column id"),
    ],
)
def test_attributes_must_have_one_row_for_each_matrix(stage, table, message):
    with pytest.raises(DataomeError, match=message):
        stage(table, path=["A", "B"])


def test_attributes_cannot_name_files_of_the_server(stage, tmp_path):
    other = tmp_path / "other.tsv"
    other.touch()
    cells = ",".join([str(other)] * 4)
    rows = stage(f"id,file,samples,sdrf,Exclude Genes\nA,{cells}\n", path=["A"])
    assert Path(rows.loc["A", "path"]).read_text() == "A"
    assert rows.loc["A", "samples"] == rows.loc["A", "exclude"] == ""
