"""The default ranking: correlation of the confident changes, each joined with its neighbours."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

NEIGHBOURS = 3
NEIGHBOUR_WEIGHT = 2.0
"""A neighbour with correlation 0.5 counts as much as the comparison itself."""
LEAST_SHARED = 0.05
"""Where shared genes hold less than this share of a profile, its correlations shrink to 0."""

_ROWS = 1024


def change_profile(fold_change: np.ndarray, standard_error: np.ndarray) -> np.ndarray:
    """Fold change × |moderated t| for rows of genes, centred and scaled to mean square 1.

    The median fold change is taken off first, being a matter of normalisation.
    """
    change = fold_change - np.median(fold_change, axis=1, keepdims=True).astype(np.float64)
    profile = change * np.abs(change) / standard_error
    profile -= profile.mean(axis=1, keepdims=True)
    spread = profile.std(axis=1, keepdims=True)
    return (profile / np.where(spread > 0, spread, 1)).astype(np.float16)


@dataclass(frozen=True, eq=False)
class Profiles:
    """``values`` is comparisons × genes, and 0 outside the genes ``measured[platforms[row]]``."""

    values: np.ndarray
    measured: np.ndarray
    platforms: np.ndarray

    @classmethod
    def line_up(
        cls, blocks: Sequence[np.ndarray], columns: Iterable[np.ndarray], width: int
    ) -> Self:
        """Stack studies' profiles. ``columns`` gives each gene's place, or −1 to leave it out."""
        values = np.zeros((sum(map(len, blocks)), width), np.float16)
        known: dict[bytes, int] = {}
        platforms: list[int] = []
        for block, places in zip(blocks, columns, strict=True):
            kept, measured = places >= 0, np.zeros(width, bool)
            measured[places[kept]] = True
            values[len(platforms) : len(platforms) + len(block), places[kept]] = block[:, kept]
            platforms += [known.setdefault(measured.tobytes(), len(known))] * len(block)
        masks = np.frombuffer(b"".join(known), bool).reshape(len(known), width)
        return cls(values, masks, np.array(platforms))

    def take(self, rows: np.ndarray | slice) -> Self:
        used, platforms = np.unique(self.platforms[rows], return_inverse=True)
        return type(self)(self.values[rows], self.measured[used], platforms)

    def spans(self) -> list[slice]:
        return [slice(start, start + _ROWS) for start in range(0, len(self.values), _ROWS)]

    def correlate(self, other: Self, *, first: int = 0) -> np.ndarray:
        """With the other's rows from the block at ``first``, each pair on its shared genes."""
        own = self.values.astype(np.float32)
        own_squares = own * own
        result = np.zeros((len(own), len(other.values)), np.float32)
        for span in other.spans()[first // _ROWS :]:
            part = other.take(span)
            theirs = part.values.astype(np.float32)
            products = own @ theirs.T
            products /= _lengths(own_squares, part)
            products /= _lengths(np.square(theirs, out=theirs), self).T
            result[:, span] = products
        return result


def _lengths(squares: np.ndarray, other: Profiles) -> np.ndarray:
    """Each profile's length on the genes of each of the other's rows."""
    shared = squares @ other.measured.T.astype(np.float32)
    least = LEAST_SHARED * squares.sum(axis=1, keepdims=True) + np.float32(1e-12)
    return np.sqrt(np.maximum(shared, least))[:, other.platforms]


def agreement(scores: np.ndarray, oriented: np.ndarray, others_oriented: np.ndarray) -> np.ndarray:
    """Without a control, which side is the case is arbitrary, so the sign does not count."""
    return np.where(oriented[:, None] & others_oriented, scores, np.abs(scores))


def nearest(
    correlations: np.ndarray, closeness: np.ndarray, studies: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's closest column in each of its closest studies, and that column's signed weight.

    ``closeness`` is at most 0 for what may not be a neighbour, and is used up.
    """
    rows = np.arange(len(correlations))
    neighbours = np.empty((len(rows), NEIGHBOURS), np.int64)
    weights = np.empty(neighbours.shape, np.float32)
    for turn in range(NEIGHBOURS):
        neighbours[:, turn] = best = closeness.argmax(axis=1)
        weights[:, turn] = correlations[rows, best] * (closeness[rows, best] > 0)
        closeness[studies[best, None] == studies] = 0
    return neighbours, NEIGHBOUR_WEIGHT * weights


@dataclass(frozen=True, eq=False)
class Expansion:
    """Row i stands for the sum of the profiles ``members[i]`` times ``weights[i]``, of length 1.

    This is query expansion, applied to both sides: what recurs in other studies is strengthened,
    and what is peculiar to one study's platform or cohort is averaged away.
    """

    members: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(
        cls, neighbours: np.ndarray, weights: np.ndarray, own: np.ndarray, gram: np.ndarray
    ) -> Self:
        """Join each ``own`` profile with its neighbours; ``gram`` has all their correlations."""
        members = np.column_stack([own, neighbours])
        weights = np.column_stack([np.ones(len(own), np.float32), weights])
        among = gram[members[:, :, None], members[:, None, :]]
        squares = np.einsum("ia,iab,ib->i", weights, among, weights)
        return cls(members, weights / np.sqrt(np.maximum(squares, 1))[:, None])

    def matrix(self, width: int) -> sparse.csr_matrix:
        starts = np.arange(0, self.members.size + 1, self.members.shape[1])
        parts = self.weights.ravel(), self.members.ravel(), starts
        return sparse.csr_matrix(parts, shape=(len(self.members), width))

    def scores(self, expanded: np.ndarray) -> np.ndarray:
        """The cosines with these rows of queries whose expanded correlations are given."""
        return (self.matrix(len(self.members)) @ expanded.T).T.clip(-1, 1)
