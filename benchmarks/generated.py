"""Generated collections: each study has its tissue's programmes, some of its own, and noise."""

from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from dataome import Dataset
from dataome.parallel import map_threads

STUDIES_PER_TISSUE = 10


@cache
def gene_names(features):
    return pd.Index([f"G{number}" for number in range(features)])


def log_values(number, samples, features):
    """Samples × features. As in real studies, about a tenth of the axes hold half the variance."""
    tissue = np.random.default_rng([1, number // STUDIES_PER_TISSUE])
    own = np.random.default_rng([2, number])
    loadings = np.vstack([rng.standard_normal((12, features), np.float32) for rng in (tissue, own)])
    loadings *= np.abs(loadings) > 1
    strengths = np.float32(0.6) / np.sqrt(np.arange(24, dtype=np.float32) % 12 + 1)
    scores = own.standard_normal((samples, 24), np.float32) * strengths
    scores[: samples // 2, 3] += 0.5
    values = own.random((samples, features), np.float32) * np.float32(3.5)
    values += scores @ loadings
    values *= np.float32(0.4)
    values += np.random.default_rng(0).normal(6, 2, features).astype(np.float32)
    return values


def sample_count(number, usual):
    return int(np.random.default_rng([3, number]).integers(usual // 2, usual * 3 // 2 + 1))


def dataset(number, samples, features, *, missing=0.0):
    """``missing`` is the share of features that each study lacks, each its own."""
    kept = np.random.default_rng([4, number]).random(features) >= missing
    values = log_values(number, sample_count(number, samples), features)
    if missing:
        return Dataset.from_values(
            f"d{number}", values[:, kept], features=gene_names(features)[kept]
        )
    return Dataset.from_values(f"d{number}", values, features=gene_names(features))


def count_tables(folder, studies, samples=100, features=20_000):
    """RNA-seq tables with a case-control design, a samplesheet for them, and gene sets."""
    names = pa.array(gene_names(features))

    def write(number):
        if (path := folder / f"d{number}.tsv").exists():
            return
        size = sample_count(number, samples)
        counts = np.exp2(log_values(number, size, features) - 2).astype(np.int32)
        ids = [f"d{number}s{i}" for i in range(size)]
        status = np.where(np.arange(size) < size // 2, "case", "control")
        design = pd.DataFrame({"sample": ids, "status": status})
        design.to_csv(folder / f"d{number}.samples.csv", index=False)
        options = pyarrow.csv.WriteOptions(delimiter="\t", quoting_style="none")
        pyarrow.csv.write_csv(pa.table([names, *counts], ["gene", *ids]), f"{path}~", options)
        path.with_suffix(".tsv~").rename(path)

    list(map_threads(write, range(studies), threads=None, label="Generating"))
    rows = [
        (f"d{n}", f"d{n}.tsv", f"d{n}.samples.csv", f"t{n // STUDIES_PER_TISSUE}", f"x{n % 37}")
        for n in range(studies)
    ]
    sheet = folder / f"sheet{studies}.csv"
    pd.DataFrame(rows, columns=["id", "path", "samples", "tissue", "disease"]).to_csv(
        sheet, index=False
    )
    rng = np.random.default_rng(0)
    sets = [
        rng.choice(gene_names(features), rng.integers(15, 200), replace=False) for _ in range(639)
    ]
    lines = ["\t".join([f"set{n}", "", *genes]) + "\n" for n, genes in enumerate(sets)]
    (folder / "sets.gmt").write_text("".join(lines))
    return sheet, folder / "sets.gmt"
