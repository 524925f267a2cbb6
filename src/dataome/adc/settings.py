"""The options of ADC, with their defaults and bounds."""

from dataclasses import dataclass
from typing import Annotated

from dataome.bounds import Bounds, Seed, Share, check_bounds

SMALLEST_K = 4
"""The bias-corrected distance correlation needs four observations."""

ENSEMBLE = range(20, 41)
"""The values of k that the paper's ensemble tries."""

MIN_GENES = 50
"""The fewest genes that two datasets must share, however small k is."""

MIN_SAMPLES = 4
"""With fewer samples, correlations rank a gene's neighbours by chance."""

MAX_GENES = 100_000
"""The most genes of one dataset: the search for neighbours grows with their square."""


@dataclass(frozen=True, kw_only=True)
class AdcSettings:
    """``k`` counts a gene's observations: itself and its k − 1 most correlated genes."""

    k: Annotated[int, Bounds(SMALLEST_K)] = 30
    ensemble: bool = False
    ensemble_votes: Annotated[int, Bounds(1, len(ENSEMBLE))] = len(ENSEMBLE)
    max_genes: Annotated[int | None, Bounds(MIN_GENES, MAX_GENES)] = None
    max_adc_pairs: Annotated[int, Bounds(1)] = 1000
    fdr: Share = 0.05
    published: bool = False
    seed: Seed = 0

    def __post_init__(self) -> None:
        check_bounds(self)

    @property
    def sizes(self) -> list[int]:
        """Every k that is tried, in ascending order."""
        return sorted({self.k, *ENSEMBLE}) if self.ensemble else [self.k]
