"""The published c-SKL test against float64 NumPy, and the all-pairs kernel against sgemm.

Both sides start from the same generated matrices in memory, and draw 100 times for each size of
the same grid.
"""

import argparse
import math

import generated
import numpy as np
from harness import print_table, timed
from scipy.stats import false_discovery_control, norm

import dataome
from dataome.parallel import map_threads

ALPHA, DRAWS = 0.5, 100


def z_scores(values):
    values = values.astype(np.float64)
    values -= values.mean(axis=0)
    values /= np.sqrt(np.einsum("ij,ij->j", values, values) / (len(values) - 1))
    return values


def gram_pca(centred):
    variances, scores = np.linalg.eigh(centred @ centred.T)
    variances, scores = variances[::-1], scores[:, ::-1]
    kept = np.searchsorted(variances.cumsum(), ALPHA * variances.sum()) + 1
    variances = variances[:kept]
    return (scores[:, :kept] / np.sqrt(variances)).T @ centred, variances / variances.sum()


def stack(signatures):
    axes, weights = zip(*signatures, strict=True)
    return np.vstack(axes), np.concatenate(weights), np.cumsum([0, *map(len, weights)])[:-1]


def divergences(first, second):
    """Eq. 1 per feature for all pairs of two stacks, from one product."""
    weighted = (first[0] @ second[0].T) ** 2 * np.add.outer(first[1], second[1])
    sums = np.add.reduceat(np.add.reduceat(weighted, first[2], axis=0), second[2], axis=1)
    return ALPHA * (2 - sums) / (2 * (1 - ALPHA))


def baseline(matrices):
    standardized = np.empty((sum(map(len, matrices)), matrices[0].shape[1]), np.float32)
    signatures, start = [], 0
    for matrix in matrices:
        z = standardized[start : start + len(matrix)] = z_scores(matrix)
        signatures.append(gram_pca(z))
        start += len(matrix)
    every, sizes = stack(signatures), np.array([len(matrix) for matrix in matrices])
    observed = divergences(every, every)
    steps = math.ceil(math.log(sizes.max() / sizes.min(), 1.5))
    grid = np.geomspace(sizes.min(), sizes.max(), steps + 1).round().astype(int)
    rng, moments = np.random.default_rng(0), []
    for size in grid:
        draws = []
        for _ in range(DRAWS):
            hand = standardized[rng.choice(start, size, replace=False)].astype(np.float64)
            hand -= hand.mean(axis=0)
            draws.append(gram_pca(hand))
        null = divergences(stack(draws), every)
        moments.append([null.mean(axis=0), null.std(axis=0, ddof=1)])
    mean, std = (
        np.array([np.interp(np.log(sizes), np.log(grid), own) for own in moment.T])
        for moment in np.swapaxes(moments, 0, 1)
    )
    p = norm.cdf((observed - mean) / std)
    upper = np.triu_indices(len(matrices), 1)
    return observed[upper], false_discovery_control(np.maximum(p, p.T)[upper])


def ours(matrices):
    def prepare(job):
        features = generated.gene_names(job[1].shape[1])
        dataset = dataome.Dataset.from_values(f"d{job[0]:05}", job[1], features=features)
        return dataset, dataome.decompose(dataset)

    jobs = list(enumerate(matrices))
    datasets, signatures = zip(*map_threads(prepare, jobs, threads=None), strict=True)
    pairs = dataome.similarities(signatures, datasets=datasets, published=True, draws=DRAWS)
    return signatures, pairs


def kernel(signatures):
    """Useful operations only: one multiplication and addition per feature and pair of axes."""
    a = np.random.default_rng(0).random((4096, 4096), np.float32)
    b = a.copy()
    machine = 2 * 4096**3 / timed(lambda: a @ b, repeats=5)[0] / 1e9
    rows = [["float32 matrix product", machine, 1.0]]
    for name, published, parts in [
        ("cskl", False, ["principal", "balanced"]),
        ("cskl --published", True, ["principal"]),
    ]:
        axes = np.array([[len(getattr(own, part)) for own in signatures] for part in parts])
        operations = signatures[0].features * (axes.sum(axis=1) ** 2 - (axes**2).sum(axis=1)).sum()
        seconds = timed(lambda p=published: dataome.compare(signatures, published=p), repeats=2)[0]
        rows.append([name, operations / seconds / 1e9, operations / seconds / 1e9 / machine])
    print_table(["Kernel", "GFLOP/s", "Share"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="40 datasets, not 200")
    count, features = 40 if parser.parse_args().quick else 200, 54_675
    sizes = [generated.sample_count(number, 100) for number in range(count)]
    matrices = [generated.log_values(n, size, features) for n, size in enumerate(sizes)]
    ours([matrix[:, :500] for matrix in matrices[:6]])  # Loads the compiled kernels.
    seconds, (signatures, pairs) = timed(lambda: ours(matrices))
    slow, (divergence, q) = timed(lambda: baseline(matrices))
    print(f"{count} generated datasets of 50 to 150 samples × {features:,} features\n")
    print_table(
        ["From matrices to q", "Seconds", "Times faster", "Edges"],
        [
            ["float64 NumPy", slow, 1.0, (q < 0.05).sum()],
            ["dataome, published", seconds, slow / seconds, (pairs["q"] < 0.05).sum()],
        ],
    )
    error = np.abs(pairs["cskl"] / features / divergence - 1).max()
    print(f"\nLargest relative difference in Eq. 1: {error:.1e}\n")
    kernel(signatures)


if __name__ == "__main__":
    main()
