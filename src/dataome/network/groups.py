"""The groups of pairs that ``explain`` is to explain jointly."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from dataome.network.diseases import DiseaseNetwork
from dataome.network.settings import NetworkSettings


def group_name(kind: str, *parts: object) -> str:
    """``edge A ~ B``, ``community 1``, ``clique 1`` or ``disease A ~ B``."""
    return f"{kind} {' ~ '.join(map(str, parts))}"


def choose_groups(
    strongest: pd.DataFrame,
    edges: pd.DataFrame,
    ids: pd.Index,
    community: np.ndarray,
    cliques: Sequence[tuple[int, ...]],
    diseases: DiseaseNetwork,
    settings: NetworkSettings,
) -> pd.DataFrame:
    """``group kind a b significant``, each group with its strongest pairs first."""
    rows = [
        (group_name("edge", ids[a], ids[b]), "edge", a, b, significant)
        for a, b, significant in strongest[["a", "b", "significant"]].itertuples(index=False)
    ]
    a, b, significant = (edges[name].to_numpy() for name in ("a", "b", "significant"))

    def add(kind: str, parts: Sequence[object], belongs: np.ndarray) -> None:
        name = group_name(kind, *parts)
        chosen = np.flatnonzero(belongs)[: settings.explain_pairs]
        rows.extend((name, kind, a[i], b[i], significant[i]) for i in chosen)

    within = np.where(community[a] == community[b], community[a], 0)
    for number in range(1, min(community.max(initial=0), settings.explain_communities) + 1):
        add("community", [number], within == number)
    for _, number in zip(range(settings.explain_cliques), _distinct(cliques), strict=False):
        member = np.isin(np.arange(len(ids)), cliques[number])
        add("clique", [number + 1], member[a] & member[b])
    for link in diseases.links.head(settings.explain_links).itertuples():
        add("disease", [link.a, link.b], diseases.link_of_edge == link.Index)
    table = pd.DataFrame(rows, columns=["group", "kind", "a", "b", "significant"])
    return table.astype({"a": int, "b": int, "significant": bool})


def _distinct(cliques: Sequence[tuple[int, ...]]) -> Iterator[int]:
    """The cliques of which most members are in none chosen before."""
    taken: set[int] = set()
    for number, clique in enumerate(cliques):
        if len(taken.intersection(clique)) < len(clique) / 2:
            taken.update(clique)
            yield number
