"""The network between the values of one column: diseases, unless another column is named."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from dataome.network.nodes import labels

SCOPE = ["organism", "omics"]


@dataclass(frozen=True)
class DiseaseNetwork:
    """``link_of_edge`` gives each dataset edge its row of ``links``, or -1."""

    nodes: pd.DataFrame
    links: pd.DataFrame
    link_of_edge: np.ndarray


def link_diseases(
    edges: pd.DataFrame, attributes: pd.DataFrame, column: str, *, min_weight: int
) -> DiseaseNetwork:
    """Count the dataset edges between each two values, within one organism and omics type."""
    scope = [name for name in SCOPE if name != column]
    keys = pd.DataFrame(
        {name: labels(attributes, name) if name in scope else "" for name in SCOPE}
        | {"label": labels(attributes, column)}
    )
    grouped = keys.mask(keys["label"] == "", axis=0).groupby([*SCOPE, "label"])
    node_of_dataset = grouped.ngroup().fillna(-1).to_numpy(int)
    nodes = grouped.size().rename("datasets").reset_index()
    nodes.insert(0, "id", _names(nodes))
    nodes.insert(1, "column", column)
    realm = keys.groupby(SCOPE).ngroup().to_numpy()

    first, second = node_of_dataset[edges["a"]], node_of_dataset[edges["b"]]
    low, high = np.minimum(first, second), np.maximum(first, second)
    counted = (low >= 0) & (realm[edges["a"]] == realm[edges["b"]])
    nodes["edges_within"] = np.bincount(low[counted & (low == high)], minlength=len(nodes))
    between = np.flatnonzero(counted & (low != high))
    link, found = pd.factorize(low[between] * len(nodes) + high[between])
    a, b = np.divmod(found, max(len(nodes), 1))
    weight = np.bincount(link, minlength=len(found))
    sizes, ids = nodes["datasets"].to_numpy(), nodes["id"].to_numpy()
    links = pd.DataFrame(
        {
            "a": ids[a],
            "b": ids[b],
            "weight": weight,
            "possible": sizes[a] * sizes[b],
            "mean_similarity": np.bincount(link, edges["similarity"].to_numpy()[between]) / weight,
            **{name: nodes[name].to_numpy()[a] for name in SCOPE},
        }
    )
    links = links[weight >= min_weight].sort_values(
        ["weight", "mean_similarity", "a", "b"], ascending=[False, False, True, True]
    )
    link_of_edge = np.full(len(edges), -1)
    link_of_edge[between] = links.index.get_indexer(link)
    ends = np.concatenate([a[links.index], b[links.index]])
    nodes["degree"] = np.bincount(ends, minlength=len(nodes))
    links.insert(0, "rank", np.arange(1, len(links) + 1))
    return DiseaseNetwork(nodes, links.reset_index(drop=True), link_of_edge)


def _names(nodes: pd.DataFrame) -> list[str]:
    """The label, followed by the organism and omics type where the collection has several."""
    varying = [name for name in SCOPE if nodes[name].nunique() > 1]
    names = []
    for label, *realm in nodes[["label", *varying]].itertuples(index=False):
        names.append(f"{label} ({', '.join(filter(None, realm))})" if any(realm) else label)
    return names
