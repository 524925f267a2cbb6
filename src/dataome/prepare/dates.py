"""Gene symbols that a spreadsheet took for dates."""

import re
from collections.abc import Container
from datetime import date, timedelta

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = "|".join(month.capitalize() for month in _MONTHS)
_FORMS = [
    rf"(\d\d?)[-. /] ?({_MONTH}|{_MONTH.lower()}|{_MONTH.upper()})(?:[-. /]\d\d(?:\d\d)?)?",
    rf"({_MONTH})[- /](\d\d)",
    r"\d{4}[-/](\d\d?)[-/](\d\d?)(?:[ T]00:00(?::00)?)?",
    r"(\d\d?)[/.](\d\d?)[/.]\d\d(?:\d\d)?",
    r"([1-9]\d{4})",
]
DATE = f"^({'|'.join(_FORMS)})$"
"""A pattern for every form in which a spreadsheet writes a date, the bare day number included."""

_FAMILIES: dict[int, dict[str, Container[int]]] = {
    3: {"MARCH": range(1, 12), "MARC": (1, 2)},
    9: {"SEPT": range(1, 15), "SEP": (15,)},
    10: {"OCT": range(1, 12)},
    12: {"DEC": (1, 2)},
}
_DAY_ZERO, _LIKELY_YEARS = date(1899, 12, 30), range(1998, 2040)


def genes_of_dates(texts: list[str]) -> dict[str, set[str]]:
    """The symbols that each date may have been, for those among ``texts`` that were a symbol."""
    genes = {text: _genes(text) for text in texts if re.search(DATE, text)}
    # One bare number that is no gene's date shows that such numbers are ids in this list.
    numbers_are_dates = all(genes.get(text) for text in texts if text.isdecimal())
    return {
        text: found
        for text, found in genes.items()
        if found and (numbers_are_dates or not text.isdecimal())
    }


def _genes(text: str) -> set[str]:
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
    elif serial and (when := _DAY_ZERO + timedelta(int(serial[1]))).year in _LIKELY_YEARS:
        readings = {(when.month, when.day)}
    return {
        f"{family}{day}"
        for month, day in readings
        for family, days in _FAMILIES.get(month, {}).items()
        if day in days
    }
