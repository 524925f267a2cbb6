"""ADC as its paper describes it: float64 correlation matrices, a full sort, distances per gene.

Usage: adc_baseline.py X.h5ad Y.h5ad OUT.npz. It uses every core where NumPy and SciPy do, and
holds one dataset's correlations at a time.
"""

import sys
import time

import h5py
import numpy as np
from scipy import special
from scipy.spatial.distance import pdist, squareform

K = 30


def u_centred(vectors):
    distances = squareform(pdist(vectors))
    rows = distances.sum(axis=1) / (K - 2)
    centred = distances - rows - rows[:, None] + rows.sum() / (K - 1)
    np.fill_diagonal(centred, 0)
    return centred


def prepare(path):
    """Z-scored genes × cells, each gene's observations, and the seconds spent sorting."""
    with h5py.File(path) as file:
        genes = np.ascontiguousarray(file["X"][...].T, dtype=np.float64)
    genes -= genes.mean(axis=1, keepdims=True)
    genes /= genes.std(axis=1, keepdims=True)
    correlations = genes @ genes.T
    start = time.perf_counter()
    observations = correlations.argsort(axis=1)[:, : -K - 1 : -1].copy()
    return genes, observations, time.perf_counter() - start


def main(first, second, output):
    x, nearest_x, sorting_x = prepare(first)
    y, nearest_y, sorting_y = prepare(second)
    dcor = np.empty(len(x))
    for gene in range(len(x)):
        a, b = u_centred(x[nearest_x[gene]]), u_centred(y[nearest_y[gene]])
        dcor[gene] = np.vdot(a, b) / np.sqrt(np.vdot(a, a) * np.vdot(b, b))
    freedom = K * (K - 3) / 2 - 1
    p = special.stdtr(freedom, -np.sqrt(freedom) * dcor / np.sqrt(1 - dcor**2))
    np.savez(output, dcor=dcor, p=p, sorting=sorting_x + sorting_y)


if __name__ == "__main__":
    main(*sys.argv[1:])
