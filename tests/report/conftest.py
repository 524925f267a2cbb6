import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from dataome import build_network, enrich_genes, write_report
from dataome.io.tables import write_table

QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser(program):
    chromium = program("chromium")
    with sync_playwright() as playwright:
        started = playwright.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM)
        yield started
        started.close()


@pytest.fixture
def visit(browser):
    """Open a file offline. The test fails on any console message, dialog or further request."""
    context = browser.new_context(offline=True, viewport={"width": 1400, "height": 850})
    page, trouble, opened = context.new_page(), [], set()
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error.stack))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url in opened or trouble.append(request.url))

    def open_file(path):
        opened.add(path.as_uri())
        page.goto(path.as_uri())
        return page

    yield open_file
    context.close()
    assert trouble == []


@pytest.fixture
def report(visit):
    """Write a folder's report and open it."""

    def show(folder):
        write_report(folder, folder / "report.html")
        return visit(folder / "report.html")

    return show


@pytest.fixture
def results(tmp_path):
    """Write the results of a made-up collection in which each tissue is a clique."""

    def write(ids, tissues, *, q=0.01, explained=True):
        folder = tmp_path / "results"
        ids, tissues = np.array(ids), np.array(tissues)
        a, b = np.triu_indices(len(ids), 1)
        same = tissues[a] == tissues[b]
        similarity = np.random.default_rng(0).normal(5 * same, 0.5)
        pairs = pd.DataFrame({"a": ids[a], "b": ids[b], "similarity": similarity})
        sheet = pd.DataFrame({"id": ids, "tissue": tissues, "samples": np.arange(len(ids)) + 10})
        sheet["disease"] = np.resize(["asthma", "lupus"], len(ids))
        write_table(sheet, folder / "datasets.tsv")
        network = build_network(pairs.assign(q=np.where(same, q, q * 80)), datasets=sheet)
        network.save(folder / "network")
        if explained:
            genes = [f"G{i}" for i in range(300)]
            chosen = pd.merge(
                network.groups.group.drop_duplicates(),
                pd.Series(genes[:25], name="feature"),
                how="cross",
            )
            sets = {"HALLMARK_E2F_TARGETS": genes[:20], "twin": genes[5:30], "far": genes[99:]}
            enriched = enrich_genes(chosen, sets, background=genes)
            for name, table in {"genes": chosen, **vars(enriched)}.items():
                write_table(table, folder / f"explanations/{name}.tsv")
        return folder

    return write
