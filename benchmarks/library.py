"""A query, and adding one dataset, against building a library of generated count tables."""

import argparse
import shutil

import generated
from harness import DATAOME, print_table, run_measured, scratch

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--quick", action="store_true", help="100 datasets, not 1,000")
parser.add_argument("--keep", action="store_true", help="keep the results folder")
arguments = parser.parse_args()
count = 100 if arguments.quick else 1000

inputs, results = scratch("studies"), scratch("library") / "results"
larger, _ = generated.count_tables(inputs, count + 1)
sheet, sets = generated.count_tables(inputs, count)
shutil.rmtree(results, ignore_errors=True)
run = [*DATAOME, "run", "-o", results, "--gene-sets", sets]
hits = results.with_name("hits.tsv")
jobs = {
    f"run on {count:,} datasets": [*run, sheet],
    "query": [*DATAOME, "query", inputs / f"d{count}.tsv", "--library", results, "-o", hits],
    "run again, unchanged": [*run, sheet],
    "run with one more dataset": [*run, larger],
}
measured = {name: run_measured(command) for name, command in jobs.items()}
whole = next(iter(measured.values()))[0]
print_table(
    ["Generated tables of 100 samples × 20,000 genes", "Seconds", "Share", "GB"],
    [[name, seconds, f"{seconds / whole:.1%}", size] for name, (seconds, size) in measured.items()],
)
if not arguments.keep:
    shutil.rmtree(results)
