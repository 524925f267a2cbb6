"""The upper tail of the hypergeometric distribution, for many tests at once."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaln

from dataome.statistics import SMALLEST_P


def upper_tail(
    overlap: ArrayLike, size: ArrayLike, drawn: ArrayLike, population: ArrayLike
) -> NDArray[np.float64]:
    """P(X >= overlap), where X counts the members of a set of ``size`` among ``drawn`` genes."""
    k, m, n, total = np.broadcast_arrays(
        *(np.atleast_1d(np.asarray(x, float)) for x in (overlap, size, drawn, population))
    )
    # Terms fall away from the mean, so a tail is summed on the side where it is short.
    below = k * total <= m * n
    tail = _falling_tail(np.where(below, n - k + 1, k), np.where(below, total - m, m), n, total)
    return np.where(below, 1 - tail, tail).clip(SMALLEST_P, 1)


def _log_choose(n: np.ndarray, k: np.ndarray) -> np.ndarray:
    return -np.log1p(n) - betaln(n - k + 1, k + 1)


def _falling_tail(k: np.ndarray, m: np.ndarray, n: np.ndarray, total: np.ndarray) -> np.ndarray:
    tail = np.zeros(len(k))
    active = np.flatnonzero(k <= np.minimum(m, n))
    k, m, n, rest = k[active], m[active], n[active], (total - m)[active]
    term = np.exp(_log_choose(m, k) + _log_choose(rest, n - k) - _log_choose(m + rest, n))
    while len(active):
        tail[active] += term
        term *= (m - k) * (n - k) / ((k + 1) * (rest - n + k + 1))
        going = term > 1e-17 * tail[active]
        active, term, k, m, n, rest = (x[going] for x in (active, term, k + 1, m, n, rest))
    return tail
