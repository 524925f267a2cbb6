"""Gene symbols that a spreadsheet took for dates (doi:10.1186/s13059-016-1044-7)."""

import re
from datetime import date, timedelta

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = "|".join(month.capitalize() for month in _MONTHS)
_FORMS = [
    rf"(\d\d?)[-. /] ?({_MONTH}|{_MONTH.lower()})(?:[-. /]\d\d(?:\d\d)?)?",
    rf"({_MONTH})[- /](\d\d)",
    r"\d{4}[-/](\d\d?)[-/](\d\d?)(?:[ T]00:00(?::00)?)?",
    r"(\d\d?)[/.](\d\d?)[/.]\d\d(?:\d\d)?",
    r"(3[6-9]\d{3}|4\d{4})",
]
DATE = f"^({'|'.join(_FORMS)})$"
"""A pattern for every form in which a spreadsheet writes a date, the bare day number included."""

# 1 and 2 March are absent: each may be a MARCH or a MARC gene.
_GENES = {
    **{(9, day): f"SEPT{day}" for day in range(1, 15)},
    **{(3, day): f"MARCH{day}" for day in range(3, 12)},
    **{(10, day): f"OCT{day}" for day in range(1, 12)},
    (9, 15): "SEP15",
    (12, 1): "DEC1",
    (12, 2): "DEC2",
}
_DAY_ZERO = date(1899, 12, 30)


def gene_of_date(text: str) -> str | None:
    """The one symbol that turns into this date, or None if there are several or none."""
    day_first, month_first, iso, either, serial = (re.fullmatch(form, text) for form in _FORMS)
    readings = set()
    if day_first:
        readings = {(_MONTHS.index(day_first[2].lower()) + 1, int(day_first[1]))}
    elif month_first:
        readings = {(_MONTHS.index(month_first[1].lower()) + 1, int(month_first[2]))}
    elif iso:
        readings = {(int(iso[1]), int(iso[2]))}
    elif either:
        readings = {(int(either[1]), int(either[2])), (int(either[2]), int(either[1]))}
    elif serial:
        day = _DAY_ZERO + timedelta(int(serial[1]))
        readings = {(day.month, day.day)}
    genes = {_GENES[reading] for reading in readings if reading in _GENES}
    return genes.pop() if len(genes) == 1 else None
