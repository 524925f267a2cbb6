"""Communities by the Leiden algorithm (Traag et al. 2019, doi:10.1038/s41598-019-41695-z).

The objective is the constant Potts model: two groups join when the edges between them fill more
than ``resolution`` of the possible ones. Modularity would cut up a tissue that holds most edges.
"""

import numpy as np
from graspologic_native import leiden_csr

_EDGE_VISITS = 2_000_000
"""Restarts escape poor local optima; small networks can afford more of them."""


def find_communities(
    a: np.ndarray, b: np.ndarray, size: int, *, resolution: float, seed: int
) -> np.ndarray:
    """Number the communities from 1, largest first; 0 marks a node in none.

    Edges come strongest first, and weigh by their rank, so any scale of similarity will do.
    """
    if not len(a):
        return np.zeros(size, int)
    weight = np.tile(np.linspace(1.5, 0.5, len(a)), 2)
    rows, columns = np.concatenate([a, b]), np.concatenate([b, a])
    order = np.argsort(rows.astype(np.int64) * size + columns)
    starts = np.concatenate([[0], np.bincount(rows, minlength=size).cumsum()])
    _, found = leiden_csr(
        starts,
        columns[order].astype(np.int32),
        weight[order],
        size,
        resolution=resolution,
        iterations=2,
        use_modularity=False,
        seed=seed,
        trials=int(np.clip(_EDGE_VISITS // (20 * len(a)), 1, 20)),
    )
    raw = [found[node] for node in range(size)]
    _, first, member, sizes = np.unique(
        raw, return_index=True, return_inverse=True, return_counts=True
    )
    number = np.argsort(np.lexsort([first, -sizes])) + 1
    return np.where(sizes > 1, number, 0)[member]
