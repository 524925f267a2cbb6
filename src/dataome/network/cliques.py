"""Maximal cliques, with sets of nodes held as the bits of integers.

A dense community can hold exponentially many, so the exact search has a budget.
"""

from collections.abc import Iterator

import numpy as np

BUDGET = 500_000
"""Set intersections that the exact search may spend."""


def find_cliques(
    a: np.ndarray, b: np.ndarray, size: int, *, budget: int = BUDGET
) -> tuple[list[tuple[int, ...]], bool]:
    """Maximal cliques of two or more nodes, largest first, and whether those are all there are.

    Past the budget, every node with an edge is still in at least one clique.
    """
    degree = np.bincount(np.concatenate([a, b]), minlength=size)
    nodes = np.argsort(degree, kind="stable")[np.count_nonzero(degree == 0) :]
    bit = np.zeros(size, int)
    bit[nodes] = np.arange(len(nodes))
    packed = np.zeros((len(nodes), len(nodes) // 8 + 1), np.uint8)
    for one, other in ((bit[a], bit[b]), (bit[b], bit[a])):
        np.bitwise_or.at(packed, (one, other >> 3), (1 << (other & 7)).astype(np.uint8))
    neighbours = [int.from_bytes(row.tobytes(), "little") for row in packed]
    found, complete = _bron_kerbosch(neighbours, budget)
    if not complete:
        found.update(_greedy_cover(neighbours))
    named = nodes.tolist()
    cliques = [tuple(sorted(named[i] for i in clique)) for clique in found if clique]
    return sorted(set(cliques), key=lambda clique: (-len(clique), clique)), complete


def _members(bits: int) -> Iterator[int]:
    """The nodes of a set, from the highest degree down."""
    while bits:
        node = bits.bit_length() - 1
        yield node
        bits ^= 1 << node


def _bron_kerbosch(neighbours: list[int], budget: int) -> tuple[set[tuple[int, ...]], bool]:
    """The search with the pivot of Tomita et al. 2006, doi:10.1016/j.tcs.2006.06.015."""
    found = set()
    stack: list[tuple[tuple[int, ...], int, int]] = [((), (1 << len(neighbours)) - 1, 0)]
    while stack and budget > 0:
        clique, candidates, excluded = stack.pop()
        if not candidates:
            if not excluded:
                found.add(clique)
            continue
        either = candidates | excluded
        budget -= either.bit_count() + len(clique)
        _, pivot = max(((neighbours[n] & candidates).bit_count(), n) for n in _members(either))
        for node in _members(candidates & ~neighbours[pivot]):
            around = neighbours[node]
            stack.append(((*clique, node), candidates & around, excluded & around))
            candidates ^= 1 << node
            excluded |= 1 << node
    return found, not stack


def _greedy_cover(neighbours: list[int]) -> Iterator[tuple[int, ...]]:
    """From each node not yet covered, grow a maximal clique by its best-connected candidates."""
    covered: set[int] = set()
    for start in reversed(range(len(neighbours))):
        if start in covered:
            continue
        clique, candidates = [start], neighbours[start]
        while candidates:
            clique.append(candidates.bit_length() - 1)
            candidates &= neighbours[clique[-1]]
        covered.update(clique)
        yield tuple(clique)
