"""The options of ``build-network``."""

from dataclasses import dataclass
from typing import Annotated

from dataome.bounds import Bounds, Seed, Share, check_bounds


@dataclass(frozen=True, kw_only=True)
class NetworkSettings:
    """Which pairs are edges, how they are grouped, and how many groups are to be explained."""

    fdr: Share = 0.05
    top_edges: Annotated[int | None, Bounds(1)] = None
    network_by: str | None = None
    link_by: str | None = None
    min_weight: Annotated[int, Bounds(1)] = 1
    resolution: Share = 0.2
    min_clique: Annotated[int, Bounds(3)] = 3
    max_cliques: Annotated[int, Bounds(0)] = 1000
    explain_edges: Annotated[int, Bounds(0)] = 20
    explain_communities: Annotated[int, Bounds(0)] = 20
    explain_cliques: Annotated[int, Bounds(0)] = 5
    explain_links: Annotated[int, Bounds(0)] = 20
    explain_pairs: Annotated[int, Bounds(1)] = 45
    seed: Seed = 0

    def __post_init__(self) -> None:
        check_bounds(self)
