"""Lining up the feature lists of different datasets."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
import pandas as pd


def shared_positions(first: pd.Index, second: pd.Index) -> tuple[np.ndarray, np.ndarray]:
    """Where the features that both lists have stand in each, in the first list's order."""
    found = second.get_indexer(first)
    kept = np.flatnonzero(found >= 0)
    return kept, found[kept]


def union_positions(lists: Iterable[pd.Index]) -> tuple[pd.Index, list[np.ndarray]]:
    """The sorted union of the lists, and where each list's features stand in it."""
    lists = list(lists)
    union = pd.Index([], dtype=object)
    positions: dict[int, np.ndarray] = {}
    for features in lists:
        if id(features) in positions:
            continue
        found = union.get_indexer(features).astype(np.int32)
        if (new := np.flatnonzero(found < 0)).size:
            found[new] = len(union) + np.arange(len(new))
            union = union.append(features[new])
        positions[id(features)] = found
    order = union.argsort()
    rank = np.argsort(order).astype(np.int32)
    positions = {key: rank[found] for key, found in positions.items()}
    return union[order], [positions[id(features)] for features in lists]


def examples(names: Iterable[object], count: int = 3) -> str:
    """A few ids, for a message that shows why two lists do not match."""
    return ", ".join(map(str, islice(names, count)))
