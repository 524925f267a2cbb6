from dataclasses import replace

import numpy as np
import pytest

from dataome import Dataset, describe
from dataome.io.tables import read_table


@pytest.fixture
def stored(tmp_path):
    folder = tmp_path / "stored"
    base = Dataset.from_values("", np.random.default_rng(0).normal(size=(4, 5)))
    for number, (identifier, record) in enumerate(
        {
            "007": {"samples": 4, "scale": "log", "platform": "GPL96", "features_mapped": 5},
            "atlas.lung": {"source_id": "atlas", "samples": 4, "split": {"Tissue": "lung"}},
        }.items()
    ):
        replace(base, id=identifier, record=record).save(folder / f"{9 - number}.dat")
    return folder


@pytest.fixture
def sheet(tmp_path):
    path = tmp_path / "sheet.csv"
    path.write_text(
        "id,path,samples,tissue,platform,features_mapped,lab\n"
        "atlas,gone.h5ad,gone.tsv,many,10x,,=A\n007,gone.tsv,,blood,,all,B\nunused,x,,,,,\n"
    )
    return path


def test_labels_and_decisions_are_joined_without_paths(cli, stored, sheet, tmp_path):
    cli("describe", stored, "--sheet", sheet, "-o", tmp_path / "datasets.tsv")
    table = read_table(tmp_path / "datasets.tsv", text=["id"])
    assert table[["id", "tissue", "platform", "lab", "samples"]].to_numpy().tolist() == [
        ["007", "blood", "GPL96", "B", 4],
        ["atlas.lung", "lung", "10x", "=A", 4],
    ]
    assert "gone" not in (tmp_path / "datasets.tsv").read_text()


def test_a_sheet_column_never_replaces_a_decision(stored, sheet):
    row = describe(stored.iterdir(), sheet=sheet).iloc[0]
    assert (row["features_mapped"], row["features_mapped_given"]) == (5, "all")


def test_the_sheet_is_optional(stored):
    assert list(describe(stored.iterdir())["tissue"]) == ["", "lung"]


def test_another_runs_sheet_is_refused(cli, stored, sheet, tmp_path):
    sheet.write_text("id,path\natlas,x\n")
    assert "no row for 007" in cli.fails("describe", stored, "--sheet", sheet, "-o", tmp_path / "o")


def test_a_foreign_file_is_refused(cli, sheet, tmp_path):
    assert "not a dataome-standardized file" in cli.fails("describe", sheet, "-o", tmp_path / "o")
