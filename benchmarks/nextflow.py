"""What Nextflow adds to `dataome run` on one machine, on real studies. Needs `nextflow` on PATH.

With ../shared/data/bulk beside the checkout, that collection is timed too, unless --quick.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from harness import DATAOME, print_table, timed

ROOT = Path(__file__).resolve().parents[1]
GENE_SETS = ROOT / "test-data/hallmark.gmt"
HEADER = ["Collection", "run (s)", "Nextflow (s)", "Tasks", "Added per task (s)", "-resume (s)"]


def seconds(*command, folder):
    return timed(lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True))[0]


def compare(sheet, methods):
    with tempfile.TemporaryDirectory() as folder:
        options = [sheet, "--methods", methods]
        run = [*DATAOME, "run", *options, "--gene-sets", GENE_SETS]
        pipeline = ["nextflow", "run", ROOT, "--input", *options, "--gene_sets", GENE_SETS]
        alone = seconds(*run, "-o", "alone", folder=folder)
        chained = seconds(*pipeline, folder=folder)
        tasks = pd.read_csv(Path(folder, "results/pipeline_info/trace.tsv"), sep="\t")
        resumed = seconds(*pipeline, "-resume", folder=folder)
    name = f"{len(pd.read_csv(sheet))} studies, {methods}"
    return [name, alone, chained, len(tasks), (chained - alone) / len(tasks), resumed]


if __name__ == "__main__":
    if not shutil.which("nextflow"):
        sys.exit("nextflow: is not on PATH; install it first.")
    rows = [compare(ROOT / "test-data/samplesheet.csv", "cskl,adc,rex")]
    bulk = ROOT.parent / "shared/data/bulk/samplesheet.csv"
    if bulk.exists() and "--quick" not in sys.argv:
        rows.append(compare(bulk, "cskl"))
    print_table(HEADER, rows)
