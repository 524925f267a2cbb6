"""``build-network``, ``enrich`` and ``report`` on generated data.

Baselines: pandas with NetworkX (Louvain, GraphML, Cytoscape JSON), and ``scipy.stats.hypergeom``
over Python sets. The page is timed in headless Chromium, if that and Playwright are installed.
"""

import json
import shutil
import sys
import time
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from harness import DATAOME, print_table, run_measured, scratch, timed
from scipy import stats

from dataome import enrich_genes
from dataome.io.tables import write_table

GENES = np.array([f"G{i}" for i in range(20_000)], object)


def collection(size):
    """Tissues of falling size, in which about half of the pairs are significant."""
    folder = scratch(f"network-{size}")
    pairs = folder / ("pairs.parquet" if size > 2000 else "pairs.tsv")
    if pairs.exists():
        return pairs
    random = np.random.default_rng(0)
    share = 1 / np.arange(3, 3 + size // 10)
    tissue = random.choice(len(share), size, p=share / share.sum())
    ids = pd.Index([f"GSE{i:05}" for i in range(size)])
    sheet = pd.DataFrame({"id": ids, "tissue": [f"tissue {t}" for t in tissue]})
    sheet["disease"] = [f"disease {3 * t + random.integers(4)}" for t in tissue]
    write_table(sheet, folder / "datasets.tsv")

    def blocks():
        for start in range(0, size - 1, 100):
            a, b = np.nonzero(np.arange(start, min(start + 100, size))[:, None] < np.arange(size))
            a += start
            similarity = random.standard_normal(len(a), np.float32) + 3.5 * (tissue[a] == tissue[b])
            q = np.where(similarity > 3.5, 0.01, 0.5)
            ends = {"a": pd.Categorical.from_codes(a, ids), "b": pd.Categorical.from_codes(b, ids)}
            yield pd.DataFrame(ends | {"similarity": similarity, "p": q / 10, "q": q})

    write_table(blocks(), pairs)
    return pairs


def with_networkx(pairs):
    table = (pd.read_parquet if pairs.suffix == ".parquet" else pd.read_table)(pairs)
    graph = nx.from_pandas_edgelist(table[table.q <= 0.05], "a", "b", ["similarity", "p", "q"])
    nx.community.louvain_communities(graph, "similarity", seed=0)
    nx.write_graphml(graph, pairs.with_name("baseline.graphml"))
    pairs.with_name("baseline.cyjs").write_text(json.dumps(nx.cytoscape_data(graph)))


def with_scipy(lists, sets):
    members = [set(genes) for genes in sets.values()]
    for _, genes in lists.groupby("group").feature:
        chosen = set(genes)
        overlap = np.array([len(chosen & genes) for genes in members])
        p = stats.hypergeom.sf(overlap - 1, len(GENES), list(map(len, members)), len(chosen))
        stats.false_discovery_control(p)


def explain(folder, set_count):
    """Give each group 500 genes, some from a few sets; time the test of all groups."""
    random = np.random.default_rng(0)
    sets = {
        f"set {i}": random.choice(GENES, random.integers(10, 200), replace=False)
        for i in range(set_count)
    }
    lists = pd.concat(
        pd.DataFrame(
            {
                "group": group,
                "feature": pd.unique(
                    np.r_[
                        *(sets[f"set {i + j}"][:25] for j in range(12)), random.choice(GENES, 500)
                    ]
                )[:500],
            }
        )
        for i, group in enumerate(pd.read_table(folder / "network/groups.tsv").group.unique())
    )
    seconds, result = timed(lambda: enrich_genes(lists, sets, background=GENES), 2)
    for name, table in {"genes": lists, **vars(result)}.items():
        write_table(table, folder / f"explanations/{name}.tsv")
    return seconds, timed(lambda: with_scipy(lists, sets))[0], lists.group.nunique()


def in_browser(report):
    """Seconds to the first picture, and to the picture after the slider goes to its end."""
    from playwright.sync_api import sync_playwright

    drawn = """async () => {
        for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
        document.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1);
    }"""
    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page = browser.new_page(offline=True)
        start = time.perf_counter()
        page.goto(report.as_uri())
        page.evaluate(drawn)
        opening = time.perf_counter() - start
        slider = page.locator("input[type=range]")
        most = slider.get_attribute("max")
        return opening, timed(lambda: (slider.fill(most), page.evaluate(drawn)))[0]


def main():
    rows = []
    for size in [300] if "--quick" in sys.argv else [1000, 10_000]:
        pairs = collection(size)
        folder, datasets = pairs.parent, f"{size:,} datasets"
        build = ["build-network", pairs, "--datasets", folder / "datasets.tsv"]
        seconds, peak = run_measured([*DATAOME, *build, "-o", folder / "network"])
        baseline = run_measured([sys.executable, __file__, "--baseline", pairs])[0]
        rows.append(["build-network", datasets, seconds, peak, baseline, baseline / seconds])
        set_count = 300 if size < 1000 else size
        seconds, baseline, groups = explain(folder, set_count)
        work = f"{groups} lists × {set_count:,} sets"
        rows.append(["enrich (Python)", work, seconds, "", baseline, baseline / seconds])
        report = ["report", folder, "-o", folder / "report.html", "--figures", folder / "figures"]
        rows.append(["report with figures", datasets, *run_measured([*DATAOME, *report]), "", ""])
        if shutil.which("chromium"):
            opening, sliding = in_browser(folder / "report.html")
            rows.append(["page opens", datasets, opening, "", "", ""])
            rows.append(["slider to its end", datasets, sliding, "", "", ""])
    print_table(["Step", "Generated input", "Seconds", "Peak GB", "Baseline s", "Ratio"], rows)


if __name__ == "__main__":
    if "--baseline" in sys.argv:
        with_networkx(Path(sys.argv[-1]))
    else:
        main()
