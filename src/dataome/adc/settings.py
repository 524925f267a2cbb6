"""The options of ADC, with their defaults and bounds."""

from dataclasses import dataclass

from dataome.errors import DataomeError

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
class Settings:
    """``k`` counts a gene's observations: itself and its k − 1 most correlated genes."""

    k: int = 30
    ensemble: bool = False
    ensemble_votes: int = len(ENSEMBLE)
    max_genes: int | None = None
    max_adc_pairs: int = 1000
    fdr: float = 0.05
    published: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        for name, valid, allowed in [
            ("k", self.k >= SMALLEST_K, f"{SMALLEST_K} or more"),
            ("ensemble_votes", 1 <= self.ensemble_votes <= len(ENSEMBLE), f"1 to {len(ENSEMBLE)}"),
            (
                "max_genes",
                self.max_genes is None or MIN_GENES <= self.max_genes <= MAX_GENES,
                f"{MIN_GENES} to {MAX_GENES}",
            ),
            ("max_adc_pairs", self.max_adc_pairs >= 1, "1 or more"),
            ("fdr", 0 < self.fdr <= 1, "above 0 and at most 1"),
            ("seed", self.seed >= 0, "0 or more"),
        ]:
            if not valid:
                raise DataomeError(f"{name}: cannot be {getattr(self, name)}; give {allowed}.")

    @property
    def sizes(self) -> list[int]:
        """Every k that is tried, in ascending order."""
        return sorted({self.k, *ENSEMBLE}) if self.ensemble else [self.k]
