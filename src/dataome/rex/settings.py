"""The tuning options of ``contrasts``, ``gsea`` and ``rex``."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from dataome.errors import DataomeError

BOUNDS = {
    "min_replicates": (2, 1_000_000),
    "gsea_permutations": (10, 100_000),
    "gsea_min_size": (1, 5_000),
    "gsea_max_size": (1, 5_000),
    "top_sets": (1, 1_000),
    "modules": (1, 250),
    "submodules": (1, 250),
    "sweeps": (20, 100_000),
    "hits": (1, 10_000),
}


@dataclass(frozen=True, kw_only=True)
class RexSettings:
    """The two lists are comma-separated, and the word ``default`` stands for the built-in one."""

    neutral_factors: str = "default"
    control_values: str = "default"
    min_replicates: int = 3
    gsea_permutations: int = 1000
    gsea_min_size: int = 15
    gsea_max_size: int = 500
    top_sets: int = 50
    modules: int = 40
    submodules: int = 40
    sweeps: int = 200
    hits: int = 25
    fdr: float = 0.05
    published: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        for name, (low, high) in BOUNDS.items():
            if not low <= (value := getattr(self, name)) <= high:
                raise DataomeError(f"{name} is {value}; choose a number from {low} to {high}.")
        if self.gsea_min_size > self.gsea_max_size:
            raise DataomeError("--gsea-min-size is above --gsea-max-size; swap them.")
        if not 0 < self.fdr <= 1:
            raise DataomeError(f"fdr is {self.fdr}; choose a number above 0 and at most 1.")

    def pick(self, fields: Iterable[str]) -> dict[str, Any]:
        return {name: getattr(self, name) for name in fields}


DEFAULTS = RexSettings()

CONTRAST_FIELDS = ("neutral_factors", "control_values", "min_replicates", "published")
"""What a dataset's comparisons depend on."""
ENCODING_FIELDS = ("gsea_permutations", "gsea_min_size", "gsea_max_size", "top_sets", "seed")
"""What their encoding depends on, besides the gene sets."""
