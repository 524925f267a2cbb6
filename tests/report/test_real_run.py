"""The report on what the methods really write, so that their tables and its reading agree."""

import shlex
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect

from dataome.cli.main import invoke
from dataome.io.tables import read_table

STUDIES = ["Armstrong2002_filtered", "GSE4335", "Golub1999_train", "Yeoh2002"]
PARTS = {
    "Network": ["network", "explanations"],
    "ADC": ["adc"],
    "REx": ["rex", "retrievals.tsv"],
    "Datasets": ["datasets.tsv"],
}


@pytest.fixture(scope="module")
def run(tmp_path_factory, test_data):
    folder = tmp_path_factory.mktemp("run")
    sheet = pd.read_csv(test_data / "samplesheet.csv").query("id in @STUDIES")
    sheet[["path", "samples"]] = sheet[["path", "samples"]].map(test_data.joinpath)
    sheet.to_csv(folder / "sheet.csv", index=False)
    arguments = ["run", folder / "sheet.csv", "-o", folder / "results", "--explain-edges", 1]
    arguments += ["--methods", "cskl,adc,rex", "--gene-sets", test_data / "hallmark.gmt"]
    assert invoke(list(map(str, arguments))) == 0
    return folder / "results"


def test_the_heat_map_opens_the_genes_of_a_pair(visit, run):
    page = visit(run / "report.html")
    page.get_by_role("link", name="ADC").click()
    best = read_table(run / "adc/pairs.tsv").nlargest(1, "genes").iloc[0]
    page.locator("rect.pick", has_text=f"{best.a} – {best.b}").first.click()
    genes = read_table(run / "adc/genes.tsv").query("a == @best.a and b == @best.b").gene
    expect(page.locator(".panel:visible dd").first).to_have_text(f"{best.genes:,}")
    expect(page.locator(".panel:visible .chips span")).to_have_text(genes[:20].tolist())


def test_a_comparison_lists_its_hits_in_order(visit, run):
    page = visit(run / "report.html")
    page.get_by_role("link", name="REx").click()
    page.get_by_role("searchbox").fill("Golub")
    page.locator(".stage:visible tr.pick").first.click()
    hits = read_table(run / "retrievals.tsv").query("query_dataset == 'Golub1999_train'").hit
    expect(page.locator(".panel:visible tr.pick")).to_contain_text(hits[:10].tolist())
    page.get_by_role("button", name="The model").click()
    expect(page.locator(".panel:visible .heat-map")).to_be_visible()


def test_decisions_parameters_and_versions_are_stated(visit, run):
    page = visit(run / "report.html")
    page.get_by_role("link", name="Datasets").click()
    expect(page.get_by_role("row", name="scale linear")).to_be_visible()
    page.get_by_role("link", name="Methods").click()
    expect(page.get_by_role("row", name="explain edges 1")).to_be_visible()
    expect(page.get_by_role("row", name=f"pandas {pd.__version__}")).to_be_visible()


def test_the_command_shown_for_an_unexplained_pair_works(visit, run, cli, monkeypatch):
    page = visit(run / "report.html")
    page.get_by_role("row", name=" – ").last.click()
    monkeypatch.chdir(run)
    cli(*shlex.split(page.locator("pre").inner_text())[1:])
    assert len(read_table(run / "genes.tsv", required=["feature", "score"])) > 10


def test_each_method_has_a_figure(run):
    assert {"network", "adc", "rex"} <= {path.stem for path in (run / "figures").glob("*.png")}


@pytest.mark.parametrize("tab", PARTS)
def test_any_one_part_of_the_results_gives_a_report(report, run, tmp_path, tab):
    for name in PARTS[tab]:
        (shutil.copytree if (run / name).is_dir() else shutil.copy)(run / name, tmp_path / name)
    page = report(tmp_path)
    tabs = page.get_by_role("navigation").get_by_role("link")
    expect(tabs.first).to_have_text(tab)
    for link in tabs.all():
        link.click()
        expect(link).to_have_attribute("aria-current", "true")
