"""The options of ``enrich``."""

from dataclasses import dataclass
from typing import Annotated

from dataome.bounds import Bounds, Share, check_bounds
from dataome.errors import DataomeError


@dataclass(frozen=True, kw_only=True)
class EnrichSettings:
    """Which gene sets are tested, and which of them the enrichment map shows."""

    min_term_size: Annotated[int, Bounds(1)] = 5
    max_term_size: Annotated[int, Bounds(1)] = 500
    fdr: Share = 0.05
    map_terms: Annotated[int, Bounds(2)] = 20
    map_jaccard: Share = 0.1
    published: bool = False

    def __post_init__(self) -> None:
        check_bounds(self)
        if self.min_term_size > self.max_term_size:
            raise DataomeError(
                f"min_term_size: cannot be {self.min_term_size}; "
                f"give at most max_term_size, which is {self.max_term_size}."
            )
