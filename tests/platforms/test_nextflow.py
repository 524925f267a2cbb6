"""One small collection of awkward inputs, run, killed, resumed and grown."""

import csv
import os
import signal
from types import SimpleNamespace

import pandas as pd
import pytest
from fetch.mock_services import Services
from platforms.awkward import IDS, write_collection
from platforms.pipeline import assert_same_results, dataome

pytestmark = pytest.mark.platform


@pytest.fixture(scope="module")
def story(nextflow, test_data, tmp_path_factory):
    pipeline, folder = nextflow(), tmp_path_factory.mktemp("inputs")
    rows, gene_sets = write_collection(folder, test_data)
    (folder / "damaged.tsv").write_text("gene\tonly\n")
    rows += [["GSE1", "GSE1"], ["damaged", "damaged.tsv"], ["missing", "missing.tsv"]]
    sheet = folder / "it's a $sheet.csv"

    def write_sheet(rows):
        with sheet.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([["id", "path", "tissue"], *([*r, "blood"] for r in rows)])

    options = {"gene_sets": gene_sets, "alpha": 0.4, "seed": 3, "explanation_size": 20}
    arguments = ["--input", sheet, "--batch_size", 5, "--skip_invalid", "--parquet", "false"]
    arguments += [word for name, value in options.items() for word in (f"--{name}", value)]

    with Services() as geo, pytest.MonkeyPatch.context() as patch:
        for name, value in (geo.environment | {"no_proxy": "127.0.0.1"}).items():
            patch.setenv(name, value)
        genes = pd.read_csv(folder / rows[0][1], sep="\t", index_col=0).index
        geo.add_series("GSE1", "GPL1", [f"p{number}" for number in range(len(genes))])
        geo.add_platform("GPL1", {f"p{number}": gene for number, gene in enumerate(genes)})

        write_sheet(rows[1:])
        with pipeline.start(*arguments) as process:
            next(line for line in process.stdout if "SHARED_SAMPLES" in line or ":CSKL (" in line)
            os.killpg(process.pid, signal.SIGTERM)
            process.communicate()
        killed = pipeline.tasks()
        pipeline.run(*arguments, "-resume")
        resumed = pipeline.tasks()

        write_sheet(rows)
        pipeline.run(*arguments, "-resume")

        flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
        dataome("run", sheet, "-o", folder / "expected", "--skip-invalid", *flags)
    return SimpleNamespace(
        pipeline=pipeline, folder=folder, killed=killed, resumed=resumed, grown=pipeline.tasks()
    )


def test_resuming_repeats_no_finished_task(story):
    finished = story.killed.query("status == 'COMPLETED'")
    assert {"STANDARDIZE", "DECOMPOSE"} <= set(finished["step"])
    assert "REPORT" not in set(finished["step"])
    assert set(finished["hash"]) <= set(story.resumed.query("status == 'CACHED'")["hash"])


def test_the_results_after_a_kill_and_a_new_row_are_those_of_run(story):
    assert_same_results(story.pipeline.results, story.folder / "expected")


def test_only_the_new_rows_batch_is_standardised_and_decomposed_again(story):
    for step in ("STANDARDIZE", "DECOMPOSE"):
        statuses = story.grown.loc[story.grown["step"] == step, "status"].tolist()
        assert statuses.count("COMPLETED") == 1
        assert statuses.count("CACHED") == len(statuses) - 1 > 0


def test_the_pairs_are_scored_in_several_tasks(story):
    assert (story.grown["step"] == "CSKL").sum() >= 3


def test_ids_and_paths_stay_text(story):
    datasets = pd.read_csv(story.pipeline.results / "datasets.tsv", sep="\t")
    assert set(datasets["id"]) == {*IDS, "GSE1"}
    assert not [*story.pipeline.folder.rglob("expanded"), *story.folder.rglob("expanded")]


def test_bad_rows_are_listed(story):
    skipped = pd.read_csv(story.pipeline.results / "skipped.tsv", sep="\t")
    assert skipped["id"].tolist() == ["damaged", "missing"]
