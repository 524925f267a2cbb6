"""The options of the c-SKL steps, with their defaults and bounds."""

from dataclasses import dataclass

from dataome.errors import DataomeError

MAX_DATASETS = 12_000
"""The most datasets of one collection. The pair tables take memory with its square."""

MIN_DATASETS = 5
"""The fewest comparable datasets among which a pair can be tested."""

SIBLING_ALPHAS = (0.3, 0.4, 0.5, 0.6, 0.7)
SIBLING_SAMPLES = 40
"""The smallest dataset that the paper takes."""


@dataclass(frozen=True, kw_only=True)
class CsklSettings:
    alpha: float = 0.5
    max_axes: int = 100
    min_shared_features: int = 200
    draws: int = 100
    explanation_size: int = 200
    remove: str | None = None
    published: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 < self.alpha < 1:
            raise DataomeError(f"alpha: cannot be {self.alpha}; give a value between 0 and 1.")
        least = {"max_axes": 1, "min_shared_features": 2, "draws": 10, "explanation_size": 1}
        for name, bound in (least | {"seed": 0}).items():
            if (value := getattr(self, name)) < bound:
                raise DataomeError(f"{name}: cannot be {value}; give {bound} or more.")


def check_collection_size(datasets: int) -> None:
    if datasets > MAX_DATASETS:
        raise DataomeError(
            f"the collection has {datasets:,} datasets, and the limit is {MAX_DATASETS:,}; "
            "split it by organism or omics type."
        )
