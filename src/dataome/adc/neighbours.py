"""Each gene's most correlated genes, best first, with ties going to the earlier gene."""

import numba
import numpy as np

_ROUNDING = 2e-5
"""More than a float32 product of unit vectors can be off by."""


@numba.njit(cache=True, nogil=True)
def strongest(scores: np.ndarray, genes: np.ndarray, count: int, vectors: np.ndarray) -> np.ndarray:
    """The ``count`` best columns in each row of ``scores``, other than the row's own gene.

    If the scores are products of the rows of ``vectors`` (which is otherwise empty), the
    candidates are scored again in float64. The ranking then does not depend on how the product
    was rounded, so a search among fewer genes agrees with a longer list made earlier.
    """
    width = scores.shape[1]
    lanes = min(4 * (count + 1), width)
    found = np.empty((len(genes), count), np.int32)
    maxima, values = np.empty(lanes, np.float32), np.empty(count + 1)
    best = np.empty(count + 1, np.int32)
    for index, gene in enumerate(genes):
        row = scores[index]
        floor = _floor(row, maxima, count + 1) - _ROUNDING
        held = 0
        for lane in range(lanes):
            if maxima[lane] < floor:
                continue
            for other in range(lane, width, lanes):
                if row[other] < floor or other == gene:
                    continue
                value = _product(vectors[gene], vectors[other]) if len(vectors) else row[other]
                place = held
                while place and (
                    values[place - 1] < value
                    or (values[place - 1] == value and best[place - 1] > other)
                ):
                    values[place], best[place] = values[place - 1], best[place - 1]
                    place -= 1
                values[place], best[place] = value, other
                held = min(held + 1, count)
        for place in range(count):
            found[index, place] = best[place]
    return found


@numba.njit(cache=True, nogil=True)
def _floor(row: np.ndarray, maxima: np.ndarray, count: int) -> float:
    """A value that at least ``count`` of the row's correlations reach, and not many more.

    The row is folded into lanes, whose maxima take one vectorised pass and are left in ``maxima``.
    """
    lanes = len(maxima)
    maxima[:] = -2
    for start in range(0, len(row), lanes):
        part = row[start : start + lanes]
        for lane in range(len(part)):
            maxima[lane] = max(maxima[lane], part[lane])
    low, high = -2.0, 2.0
    for _ in range(18):
        middle, reached = np.float32((low + high) / 2), 0
        for lane in range(lanes):
            reached += maxima[lane] >= middle
        low, high = (float(middle), high) if reached >= count else (low, float(middle))
    return low


@numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def _product(first: np.ndarray, second: np.ndarray) -> float:
    total = 0.0
    for sample in range(len(first)):
        total += np.float64(first[sample]) * np.float64(second[sample])
    return total


@numba.njit(cache=True, nogil=True)
def first_kept(lists: np.ndarray, places: np.ndarray, count: int) -> np.ndarray:
    """Each list's first ``count`` genes that have a place (not −1), padded with −1."""
    found = np.full((len(lists), count), -1, np.int32)
    for index in range(len(lists)):
        held = 0
        for gene in lists[index]:
            found[index, held] = places[gene]
            held += places[gene] >= 0
            if held == count:
                break
    return found


@numba.njit(cache=True, nogil=True)
def in_both(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Which entries of ``first`` are also in the same row of ``second``; one row per gene."""
    seen_by = np.full(len(first), -1, np.int32)
    shared = np.empty(first.shape, np.bool_)
    for gene in range(len(first)):
        for other in second[gene]:
            seen_by[other] = gene
        for rank in range(first.shape[1]):
            shared[gene, rank] = seen_by[first[gene, rank]] == gene
    return shared


@numba.njit(cache=True, nogil=True)
def mean_products(own: np.ndarray, vectors: np.ndarray, lists: np.ndarray) -> np.ndarray:
    """The mean product of each row of ``own`` with the ``vectors`` in its list."""
    means = np.zeros(len(own))
    for index in range(len(own)):
        for other in lists[index]:
            means[index] += _product(own[index], vectors[other]) / lists.shape[1]
    return means
