"""Generated studies whose genes follow known programmes, and c-SKL as the paper states it."""

import numpy as np
import pandas as pd

from dataome import Dataset

GENES = np.array([f"G{number}" for number in range(600)])


def programmes(seed, count=4, size=60):
    """Programmes × genes, each on ``size`` random genes."""
    rng = np.random.default_rng([1, seed])
    loadings = np.zeros((count, len(GENES)))
    for row in loadings:
        row[rng.choice(len(GENES), size, replace=False)] = rng.choice([-1.5, 1.5], size)
    return loadings


def values(loadings, seed, samples=40):
    rng = np.random.default_rng([2, seed])
    noise = rng.normal(size=(samples, loadings.shape[1]))
    return (8 + rng.normal(size=(samples, len(loadings))) @ loadings + noise).astype(np.float32)


def study(name, loadings, seed, samples=40, genes=slice(None)):
    return Dataset.from_values(
        name, values(loadings, seed, samples)[:, genes], features=GENES[genes]
    )


def tissues(count=4, each=3):
    """Studies ``t0s0``, ``t0s1`` …; those of one tissue share their programmes."""
    return [
        study(f"t{t}s{s}", programmes(t), seed=100 * t + s, samples=30 + 4 * s)
        for t in range(count)
        for s in range(each)
    ]


def write_sheet(folder, datasets):
    """Write the studies as tables, with a samplesheet whose tissue is the start of each id."""
    folder.mkdir(exist_ok=True)
    for dataset in datasets:
        if not (path := folder / f"{dataset.id}.tsv").exists():
            table = pd.DataFrame(dataset.values.load().T, dataset.features, dataset.obs.index)
            table.to_csv(path, sep="\t", index_label="gene", float_format="%.4f")
    rows = [(d.id, f"{d.id}.tsv", "log", d.id[:2]) for d in datasets]
    sheet = pd.DataFrame(rows, columns=["id", "path", "scale", "tissue"])
    sheet.to_csv(folder / "sheet.csv", index=False)
    return folder / "sheet.csv"


def principal_axes(matrix, alpha=0.5):
    """Axes and eigenvalues that sum to αn, by a float64 SVD."""
    matrix = np.asarray(matrix, float)
    _, singular, axes = np.linalg.svd((matrix - matrix.mean(0)) / matrix.std(0), False)
    shares = singular**2 / np.sum(singular**2)
    kept = np.argmax(shares.cumsum() >= alpha) + 1
    return axes[:kept].T, shares[:kept] / shares[:kept].sum() * alpha * matrix.shape[1]


def equation_1(first, second, alpha=0.5):
    (p, lambdas), (q, mus) = first, second
    weighted = np.add.outer(lambdas, mus) * (p.T @ q) ** 2
    return (2 * alpha * len(p) - weighted.sum()) / (2 * (1 - alpha))
