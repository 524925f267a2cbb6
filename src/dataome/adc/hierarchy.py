"""What the numbers of interrelated genes say about the datasets.

``pairs`` has the columns ``a``, ``b`` and ``genes``, which is missing for a pair not compared.
"""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.sparse import csgraph

_NO_GENES = 0.5
"""Stands for a count of 0 or none, whose reciprocal must be finite and the largest."""


def count_matrix(pairs: pd.DataFrame) -> pd.DataFrame:
    """Datasets × datasets in order of id, with NaN on the diagonal and where not compared."""
    ids = pd.Index(sorted({*pairs["a"], *pairs["b"]}), dtype=object)
    a, b = ids.get_indexer(pairs["a"]), ids.get_indexer(pairs["b"])
    counts = np.full((len(ids), len(ids)), np.nan)
    counts[a, b] = counts[b, a] = pairs["genes"].to_numpy(float, na_value=np.nan)
    return pd.DataFrame(counts, ids, ids)


def cluster(counts: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Average linkage on the reciprocal counts.

    Returns the counts in the order of the tree's leaves, and the merges in SciPy's layout with the
    leaves numbered in that order.
    """
    merges, size = np.empty((0, 4)), len(counts)
    if size > 1:
        merges = hierarchy.linkage(_distances(counts.to_numpy()), "average")
        order = hierarchy.leaves_list(merges)
        renumbered = np.r_[order.argsort(), np.arange(size, 2 * size)]
        merges[:, :2] = renumbered[merges[:, :2].astype(int)]
        counts = counts.iloc[order, order]
    table = pd.DataFrame(merges, columns=["left", "right", "distance", "size"])
    return counts, table.astype({"left": int, "right": int, "size": int})


def _distances(counts: np.ndarray) -> np.ndarray:
    """Condensed reciprocals. A pair not compared takes the shortest path through others."""
    direct, missing = 1 / np.maximum(counts, _NO_GENES), np.isnan(counts)
    paths = csgraph.dijkstra(sparse.csr_matrix(np.nan_to_num(direct))).clip(max=1 / _NO_GENES)
    return np.where(missing, paths, direct)[np.triu_indices(len(counts), 1)]


def references(pairs: pd.DataFrame) -> pd.DataFrame:
    """Each dataset's partners with any interrelated gene, the best reference first."""
    related = pairs.loc[pairs["genes"].fillna(0) > 0, ["a", "b", "genes"]]
    names = ["id", "reference", "genes"]
    table = pd.concat(
        [related.set_axis(names, axis=1), related[["b", "a", "genes"]].set_axis(names, axis=1)]
    ).sort_values(["id", "genes", "reference"], ascending=[True, False, True], ignore_index=True)
    table.insert(1, "rank", table.groupby("id").cumcount() + 1)
    return table


def integration_order(counts: pd.DataFrame) -> pd.DataFrame:
    """Start from the closest pair, and keep adding the dataset closest to one already added.

    This is Prim's maximum spanning tree. A dataset with no gene in common with those before it
    starts a new group, and ``joins`` nothing.
    """
    values, ids = np.nan_to_num(counts.to_numpy()), counts.index
    starts = np.lexsort([-values.sum(axis=1), -values.max(axis=1, initial=0)])
    waiting = np.ones(len(ids), bool)
    closest, partner = np.zeros(len(ids)), np.zeros(len(ids), int)
    rows: list[tuple[int, str, str, float | None]] = []
    for order in range(1, len(ids) + 1):
        if (closest * waiting).any():
            added = (closest * waiting).argmax()
            rows.append((order, ids[added], ids[partner[added]], closest[added]))
        else:
            added = starts[waiting[starts]][0]
            rows.append((order, ids[added], "", None))
        waiting[added] = False
        closer = values[added] > closest
        closest[closer], partner[closer] = values[added, closer], added
    return pd.DataFrame(rows, columns=["order", "id", "joins", "genes"]).astype({"genes": "Int64"})
