"""The upper tail of the hypergeometric distribution, for many tests at once."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from dataome.statistics import SMALLEST_P


def upper_tail(
    overlap: ArrayLike, size: ArrayLike, drawn: int, population: int, odds: ArrayLike = 1.0
) -> NDArray[np.float64]:
    """P(X >= overlap), where X counts the members of a set of ``size`` among ``drawn`` genes.

    With ``odds`` other than 1, members are that much likelier to be drawn: Fisher's noncentral
    distribution. Both tails are summed relative to P(X = overlap), so no factorial is needed.
    """
    k, m, w = np.broadcast_arrays(*(np.array(x, float, ndmin=1) for x in (overlap, size, odds)))
    upper = _relative_tail(k, m, drawn, population, w)
    lower = _relative_tail(drawn - k, population - m, drawn, population, 1 / w) - 1
    return np.maximum(1 / (1 + lower / upper), SMALLEST_P)


def _relative_tail(k: np.ndarray, m: np.ndarray, n: int, total: int, w: np.ndarray) -> np.ndarray:
    """P(X >= k) / P(X = k), which is infinite where it outgrows a float."""
    tail, term, active = np.zeros_like(k), np.ones_like(k), np.indices(k.shape)[0]
    with np.errstate(over="ignore"):
        while len(active):
            tail[active] += term
            going = term > 1e-17 * tail[active]
            active, term, k, m, w = active[going], term[going], k[going], m[going], w[going]
            term *= w * (m - k) * (n - k) / ((k + 1) * (total - m - n + k + 1))
            k += 1
    return tail


def site_odds(
    members: sparse.csr_array, sites: np.ndarray, chosen: np.ndarray, background: np.ndarray
) -> np.ndarray:
    """How much likelier each set's genes are to be chosen for their numbers of sites alone.

    A gene's chance is the share chosen among genes with about as many sites (Young et al. 2010,
    doi:10.1186/gb-2010-11-2-r14), which holds however the sites of one gene are correlated.
    """
    band = (3 * np.log2(np.maximum(sites, 1))).astype(int)
    genes = np.bincount(band, background)
    chance = (np.bincount(band[chosen], minlength=len(genes)) / np.maximum(genes, 1))[band]
    expected, size = members @ (chance * background), members @ background.astype(float)
    missed, others = size - expected, len(chosen) - expected
    cells = np.maximum([expected, background.sum() - size - others, missed, others], 1e-9)
    return cells[0] * cells[1] / (cells[2] * cells[3])
