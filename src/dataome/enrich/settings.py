"""The options of ``enrich``."""

from dataclasses import dataclass

from dataome.errors import DataomeError


@dataclass(frozen=True, kw_only=True)
class EnrichSettings:
    """Which gene sets are tested, and which of them the enrichment map shows."""

    min_term_size: int = 5
    max_term_size: int = 500
    fdr: float = 0.05
    map_terms: int = 20
    map_jaccard: float = 0.1
    published: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.min_term_size <= self.max_term_size:
            raise DataomeError(
                f"min_term_size: is {self.min_term_size}; give a number from 1 to "
                f"max_term_size ({self.max_term_size})."
            )
        if self.map_terms < 2:
            raise DataomeError(f"map_terms: is {self.map_terms}; give at least 2.")
        for name in ("fdr", "map_jaccard"):
            if not 0 < (value := getattr(self, name)) <= 1:
                raise DataomeError(f"{name}: is {value}; give a number above 0 and at most 1.")
