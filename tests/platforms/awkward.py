"""A small collection whose ids and paths would do harm if a shell read them."""

import numpy as np
import pandas as pd
from scipy import io, sparse

IDS = [
    "two words",
    "it's",
    'a "quoted" one',
    "$(touch expanded)",
    "a; touch expanded",
    "café Müller",
    "`touch expanded` ${HOME} [1]*",
    "matrix market",
    "a folder",
]


def write_collection(folder, test_data):
    """Returns the rows (id, path) and the file of gene sets. Each file is named after its id."""
    study = pd.read_csv(test_data / "GSE3143.tsv.gz", sep="\t", index_col=0).iloc[:600]
    *tables, market, in_folder = IDS
    (folder / "my data; é").mkdir()
    rows = [[name, f"my data; é/{name}.tsv"] for name in tables]
    for number, (_, path) in enumerate(rows):
        study.iloc[:, number :: len(tables)].to_csv(folder / path, sep="\t")

    for seed, place in enumerate([market, in_folder]):
        (folder / place).mkdir()
        counts = np.random.default_rng(seed).poisson(50, (len(study), 12))
        io.mmwrite(folder / place / "matrix.mtx", sparse.coo_array(counts))
        (folder / place / "genes.tsv").write_text("".join(f"{g}\t{g}\n" for g in study.index))
        (folder / place / "barcodes.tsv").write_text("".join(f"c{seed}{n}\n" for n in range(12)))
    rows += [[market, str(folder / market / "matrix.mtx")], [in_folder, in_folder]]

    gene_sets = folder / "sets, $HOME's.gmt"
    gene_sets.write_bytes((test_data / "hallmark.gmt").read_bytes())
    return rows, gene_sets
