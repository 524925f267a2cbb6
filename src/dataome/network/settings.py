"""The options of ``build-network``."""

from dataclasses import dataclass

from dataome.errors import DataomeError

_LEAST = {
    "top_edges": 1,
    "min_weight": 1,
    "min_clique": 3,
    "max_cliques": 0,
    "explain_edges": 0,
    "explain_communities": 0,
    "explain_cliques": 0,
    "explain_links": 0,
    "explain_pairs": 1,
    "seed": 0,
}


@dataclass(frozen=True, kw_only=True)
class NetworkSettings:
    """Which pairs are edges, how they are grouped, and how many groups are to be explained."""

    fdr: float = 0.05
    top_edges: int | None = None
    network_by: str | None = None
    link_by: str | None = None
    min_weight: int = 1
    resolution: float = 0.2
    min_clique: int = 3
    max_cliques: int = 1000
    explain_edges: int = 20
    explain_communities: int = 20
    explain_cliques: int = 5
    explain_links: int = 20
    explain_pairs: int = 45
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("fdr", "resolution"):
            if not 0 < (value := getattr(self, name)) <= 1:
                raise DataomeError(f"{name}: is {value}; give a number above 0 and at most 1.")
        for name, least in _LEAST.items():
            if (value := getattr(self, name)) is not None and value < least:
                raise DataomeError(f"{name}: is {value}; give at least {least}.")
