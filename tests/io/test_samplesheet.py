import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dataome import DataomeError, read_samplesheet
from dataome.io.sheet_columns import COLUMNS, canonical_names
from dataome.io.tables import read_table


@pytest.fixture
def sheet(tmp_path):
    (tmp_path / "data").mkdir()
    for name in ("a.tsv", "b é.tsv.gz"):
        (tmp_path / "data" / name).write_text("x")

    def write(text):
        (tmp_path / "sheet.csv").write_bytes(text.encode())
        return tmp_path / "sheet.csv"

    return write


@pytest.mark.parametrize(
    "text",
    [
        "id,path,scale,tissue\n007,data/a.tsv,log,lung\n",
        "\ufeffDataset ID; File ;SCALE;Tissue\r\n 007 ;data\\a.tsv;Log2;lung\r\n;;;\r\n",
        "My studies\n\nname\tpath\tscale\ttissue\tsamples\n007\t'data/a.tsv'\tRMA\tlung\tNA\n",
        "tissue,scale,id,path\n# skin,log,old,gone.tsv\nlung,log,007,./data/a.tsv",
    ],
)
def test_sheets_as_people_type_them_read_alike(sheet, tmp_path, text):
    (row,) = read_samplesheet(sheet(text)).rows.to_dict("records")
    filled = {"id": "007", "path": str(tmp_path / "data/a.tsv"), "scale": "log", "tissue": "lung"}
    assert row == dict.fromkeys(COLUMNS, "") | filled


def test_a_workbook_is_a_sheet(sheet, tmp_path):
    table = pd.DataFrame({"ID": [12], "Path": ["data"], "Year": [2004]})
    table.to_excel(tmp_path / "sheet.xlsx", index=False)
    row = read_samplesheet(tmp_path / "sheet.xlsx").rows.iloc[0]
    assert list(row[["id", "path", "Year"]]) == ["12", str(tmp_path / "data"), "2004"]


def test_a_checked_sheet_reads_the_same_from_elsewhere(sheet, cli, tmp_path):
    ids = ['Müller\'s "x" $HOME; 2', "=1+1", "NA", "'=a"]
    table = pd.DataFrame({"id": [*ids[:3], "''=a"], "path": "data/b e\u0301.tsv.gz"})
    path = sheet(table.to_csv(index=False))
    cli("check-sheet", path, "-o", tmp_path / "out/rows.dat")
    again = read_samplesheet(tmp_path / "out/rows.dat").rows
    assert list(again["id"]) == ids
    assert again.equals(read_samplesheet(path).rows)


def test_a_linked_sheet_finds_the_files_beside_its_original(sheet, tmp_path):
    (tmp_path / "task").mkdir()
    (tmp_path / "task/link.csv").symlink_to(sheet("id,path\na,data/a.tsv\n"))
    assert read_samplesheet(tmp_path / "task/link.csv").rows["path"][0].endswith("/data/a.tsv")


def test_an_accession_stands_for_a_path_and_an_id(sheet):
    text = "id,path,GEO accession\nx,gse1,\n,,GSE2_gpl96\ny,data/a.tsv,E-MTAB-386\n"
    rows = read_samplesheet(sheet(text)).rows
    assert list(rows["accession"]) == ["GSE1", "GSE2-GPL96", "E-MTAB-386"]
    assert list(rows["id"]) == ["x", "GSE2_GPL96", "y"]
    assert list(rows["path"] == "") == [True, True, False]


def test_every_problem_is_listed_at_once(sheet, cli, tmp_path):
    path = sheet(
        "id,path,scale,tisue,samples\n"
        "a,data/a.tsv,lgo,,\nA,data/A.tsv,,,\na,data/b é,,,40\n,data/a.tsv,,,data\n"
        "c,C:\\Users\\me\\c.txt,,,\nd,,,,\ne,s3://bucket/e.tsv,,,\n"
    )
    line = cli.fails("check-sheet", path, "-o", tmp_path / "rows.tsv")
    for problem in [
        "'tisue' looks like a misspelt 'tissue'",
        "a: scale 'lgo' is unknown",
        "A: the id differs from a only in case",
        "a: the id is used more than once",
        "the nearest name is b é.tsv.gz",
        "samples holds a number",
        "line 5: the id is empty",
        "samples data is a folder",
        "is on another computer",
        "d: the path is empty",
        "is an address",
    ]:
        assert problem in line
    assert not (tmp_path / "rows.tsv").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,tissue\na,lung\n", "no column path or accession"),
        ("path,tissue\ndata,lung\n", "no column id"),
        ("id,path,path\na,data,data\n", "path appears 2 times"),
        ("id,path,Scale,scale\na,data,log,linear\n", "scale appears 2 times"),
        ("id,pth\na,data\n", "misspelt 'path'"),
        ("id,path\na,gone\n", "does not exist"),
        (f"id,path\na,{'x' * 5000}\n", "does not exist"),
    ],
)
def test_a_sheet_with_nothing_to_use_fails_even_when_skipping(sheet, text, cause):
    with pytest.raises(DataomeError, match=cause):
        read_samplesheet(sheet(text), skip_invalid=True)


def test_skipped_rows_are_listed_with_their_causes(sheet, cli, tmp_path):
    path, rows, skipped = sheet("id,path\na,data\nb,gone\n"), tmp_path / "r", tmp_path / "s"
    cli("check-sheet", path, "--skip-invalid", "--skipped", skipped, "-o", rows)
    assert list(read_table(rows)["id"]) == ["a"]
    assert read_table(skipped).to_numpy().tolist() == [
        ["b", "path gone does not exist; paths start from the sheet."]
    ]


def test_ordinary_attributes_are_not_taken_for_misspellings():
    header = ["id", "path", "name", "batch", "stage", "score", "n_samples", "disease2", "sex"]
    header += ["family", "organ", "issue", "pathway", "sample size", "sample type", "layout"]
    assert canonical_names(header) == (header, [])


@given(st.lists(st.text(max_size=8) | st.sampled_from(COLUMNS), max_size=6))
def test_any_header_keeps_its_width_and_its_exact_names(header):
    names, _ = canonical_names(header)
    assert len(names) == len(header)
    assert all(new == old for new, old in zip(names, header, strict=True) if old in COLUMNS)
