"""Choosing the k features that carry the most, or the least, of an overlap (Eq. 2 and 3).

The objective is Σ over pairs Σij wij (Pi·diag(S)·Qj)², a convex quadratic in the selection S.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

_ROWS_AT_ONCE = 2048
_CANDIDATES = 4
"""Between passes over all features, the search looks at this many times k."""
_BOUNDARY = 24
_TOLERANCE = 1e-4
_MAX_STEPS = 100
_RESTARTS_UP_TO = 100


class Pair(NamedTuple):
    """Two datasets' columns, and the weight of each pair of their axes."""

    first: slice
    second: slice
    weights: np.ndarray


@dataclass(frozen=True)
class Objective:
    """``loadings`` is features × all the datasets' axes."""

    loadings: np.ndarray
    pairs: Sequence[Pair]

    def _blocks(self, rows: np.ndarray | None) -> Iterator[np.ndarray]:
        loadings = self.loadings if rows is None else self.loadings[rows]
        for start in range(0, len(loadings), _ROWS_AT_ONCE):
            yield loadings[start : start + _ROWS_AT_ONCE].astype(np.float32, copy=False)

    def products(self, rows: np.ndarray | None = None) -> list[np.ndarray]:
        """Pi·diag(S)·Qj of each pair."""
        products = [np.zeros(pair.weights.shape) for pair in self.pairs]
        for block in self._blocks(rows):
            for product, (first, second, _) in zip(products, self.pairs, strict=True):
                product += block[:, first].T @ block[:, second]
        return products

    def value(self, products: Sequence[np.ndarray]) -> float:
        pairs = zip(self.pairs, products, strict=True)
        return float(sum(np.vdot(pair.weights * product, product) for pair, product in pairs))

    def scores(self, products: Sequence[np.ndarray]) -> np.ndarray:
        """Half the gradient. Over the selected features it sums to the objective."""
        mixers = [
            (pair.weights * product).astype(np.float32)
            for pair, product in zip(self.pairs, products, strict=True)
        ]
        parts = []
        for block in self._blocks(None):
            parts.append(np.zeros(len(block)))
            for mixer, (first, second, _) in zip(mixers, self.pairs, strict=True):
                parts[-1] += np.einsum("gj,gj->g", block[:, first] @ mixer, block[:, second])
        return np.concatenate(parts)

    def hessian(self, rows: np.ndarray) -> np.ndarray:
        """Half the second derivatives among a few features."""
        block, total = self.loadings[rows].astype(np.float32), np.zeros((len(rows), len(rows)))
        for first, second, weights in self.pairs:
            terms = block[:, first, None] * np.sqrt(weights, dtype=np.float32)
            terms = (terms * block[:, None, second]).reshape(len(rows), -1)
            total += terms @ terms.T
        return total

    def on(self, rows: np.ndarray) -> "Objective":
        return Objective(self.loadings[rows].astype(np.float32), self.pairs)


def select(objective: Objective, k: int, *, worst: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """B(k) or W(k), best first, with each feature's score as a share of the whole objective.

    For W(k) the score is negated, so that the features which disagree most come first.
    """
    sign, count = -1 if worst else 1, len(objective.loadings)
    everything = objective.products()
    starts = [_top(sign * objective.scores(everything), k)]
    if k < count <= _RESTARTS_UP_TO:
        stream = np.random.default_rng(0)
        starts += [stream.choice(count, k, replace=False) for _ in range(12)]
    results = [_search(objective, np.sort(start), sign) for start in starts]
    chosen, scores = max(results, key=lambda result: result[1].sum())
    order = np.argsort(-scores, kind="stable")
    return chosen[order], scores[order] / max(objective.value(everything), 1e-300)


def _top(scores: np.ndarray, k: int) -> np.ndarray:
    return np.argpartition(-scores, min(k, len(scores)) - 1)[:k]


def _search(objective: Objective, chosen: np.ndarray, sign: int) -> tuple[np.ndarray, np.ndarray]:
    """Climb among a few candidates, then look at all features again for better ones."""
    scores = sign * objective.scores(objective.products(chosen))
    size = max(_CANDIDATES * len(chosen), _RESTARTS_UP_TO)
    for _ in range(8):
        candidates = np.union1d(chosen, _top(scores, size))
        chosen = candidates[_climb(objective.on(candidates), np.isin(candidates, chosen), sign)]
        scores = sign * objective.scores(objective.products(chosen))
        if np.isin(_top(scores, len(chosen)), candidates).all():
            break
    return chosen, scores[chosen]


def _climb(objective: Objective, selected: np.ndarray, sign: int) -> np.ndarray:
    """Swap features in batches while that gains, then one at a time.

    Maximising, the full batch is the paper's alternating step and always gains. Minimising, it
    overshoots, so the batch is halved until it gains.
    """
    products = objective.products(selected)
    value, batch = sign * objective.value(products), len(selected)
    for _ in range(_MAX_STEPS):
        scores = sign * objective.scores(products)
        order = np.argsort(scores, kind="stable")
        leaving, entering = order[selected[order]], order[~selected[order]][::-1]
        both = min(len(leaving), len(entering))
        batch = min(batch, int(np.sum(scores[entering[:both]] > scores[leaving[:both]])))
        while True:
            proposal = selected.copy()
            if batch:
                proposal[leaving[:batch]], proposal[entering[:batch]] = False, True
            else:
                near = np.concatenate([leaving[:_BOUNDARY], entering[:_BOUNDARY]])
                proposal[near] = _exchange(
                    selected[near], scores[near], sign * objective.hessian(near)
                )
            products = objective.products(proposal)
            gain = sign * objective.value(products) - value
            if gain > _TOLERANCE * abs(value):
                break
            if not batch:
                return proposal if gain > 0 else selected
            batch = 0 if sign > 0 else batch // 2
        selected, value = proposal, value + gain
        batch = len(selected) if sign > 0 else 2 * batch + 1
    return selected


def _exchange(selected: np.ndarray, scores: np.ndarray, hessian: np.ndarray) -> np.ndarray:
    """Make the best single swap, by its exact gain, until none gains."""
    curvature = np.add.outer(hessian.diagonal(), hessian.diagonal()) - 2 * hessian
    for _ in selected:
        gains = 2 * (scores - scores[:, None]) + curvature
        gains[~np.outer(selected, ~selected)] = 0
        out, into = np.unravel_index(gains.argmax(), gains.shape)
        if gains[out, into] <= 0:
            break
        selected[out], selected[into] = False, True
        scores = scores + hessian[into] - hessian[out]
    return selected
