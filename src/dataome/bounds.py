"""The allowed values of numeric settings, stated once for Python and for the command line.

A field of a settings class carries them in its type: ``k: Annotated[int, Bounds(4)] = 30``.
"""

from dataclasses import KW_ONLY, dataclass, fields
from typing import Annotated, Any

from dataome.errors import DataomeError


@dataclass(frozen=True)
class Bounds:
    """From ``low`` to ``high``, if there is one. An open end is not itself allowed."""

    low: int
    high: int | None = None
    _: KW_ONLY
    low_open: bool = False
    high_open: bool = False

    def __contains__(self, value: float) -> bool:
        if not (value > self.low if self.low_open else value >= self.low):
            return False
        return self.high is None or (value < self.high if self.high_open else value <= self.high)

    def __str__(self) -> str:
        low = f"more than {self.low:,}" if self.low_open else f"at least {self.low:,}"
        if self.high is None:
            return low
        return f"{low} and {'less than' if self.high_open else 'at most'} {self.high:,}"


Seed = Annotated[int, Bounds(0)]
Share = Annotated[float, Bounds(0, 1, low_open=True)]


def check_bounds(settings: Any) -> None:
    """Refuse a dataclass with a value outside its field's bounds. None is always allowed."""
    for field in fields(settings):
        value = getattr(settings, field.name)
        for bounds in getattr(field.type, "__metadata__", ()):
            if value is not None and value not in bounds:
                raise DataomeError(f"{field.name}: cannot be {value}; give {bounds}.")
