"""The compiled parser of a table's body.

It takes only what is plainly right: ordinary numbers, the usual missing values, and cells in simple
quotes. On anything else it gives up, and ``body`` reads that chunk by the full rules.
"""

import numba
import numpy as np

SKIP, VALUE, TEXT = 0, 1, 2
_NEWLINE, _SPACE, _QUOTE, _HASH, _PLUS, _MINUS, _ZERO, _E = b'\n "#+-0e'
_NA, _NAN, _NULL = (int.from_bytes(word) for word in (b"na", b"nan", b"null"))
_LOWER_CASE = 32
# Up to 1e22 these are exact, so a number of 15 digits is correctly rounded by one operation.
_POWERS = np.array([float(f"1e{exponent}") for exponent in range(309)])
_ONE = np.uint64(1)


@numba.njit(cache=True, nogil=True, inline="always")
def _digits(data: np.ndarray, at: np.uint64, total: np.uint64) -> tuple[np.uint64, np.uint64]:
    digit = np.uint64(data[at]) - np.uint64(_ZERO)
    while digit < np.uint64(10):
        total = total * np.uint64(10) + digit
        at += _ONE
        digit = np.uint64(data[at]) - np.uint64(_ZERO)
    return at, total


@numba.njit(cache=True, nogil=True)
def _long_digits(data: np.ndarray, start: np.uint64, end: np.uint64) -> tuple[np.uint64, int]:
    """The first 18 significant digits of a number that has more, and how many follow them."""
    total, dropped = np.uint64(0), 0
    for byte in data[start:end]:
        if _ZERO <= byte <= _ZERO + 9:
            if total < np.uint64(10**17):
                total = total * np.uint64(10) + np.uint64(byte - _ZERO)
            else:
                dropped += 1
    return total, dropped


@numba.njit(cache=True, nogil=True, error_model="numpy")
def scan(
    data: np.ndarray,
    roles: np.ndarray,
    separator: int,
    decimal: int,
    values: np.ndarray,
    text: np.ndarray,
) -> tuple[int | np.int64, int | np.int64]:
    """Fill a row of ``values`` from each line, and ``text`` with the text cells, one to a line.

    ``data`` ends in a line end, at which every loop stops; ``values`` has a row for each line and
    ``text`` is as long as ``data``. Returns the rows and the bytes of text, or −1 rows to give up.
    Positions are unsigned, which spares each access the test for a negative index.
    """
    at, size, width = np.uint64(0), np.uint64(len(data)), len(roles)
    row, written = np.uint64(0), np.uint64(0)
    while at < size:
        if data[at] == _NEWLINE:
            at += _ONE
            continue
        if data[at] == _HASH:
            return -1, 0
        slot, blank = np.uint64(0), True
        for column in range(width):
            if column:
                if data[at] != separator:
                    return -1, 0
                at += _ONE
            while data[at] == _SPACE:
                at += _ONE
            quoted = data[at] == _QUOTE
            if quoted:
                at += _ONE
            role = roles[np.uint64(column)]
            if role == VALUE:
                negative = data[at] == _MINUS
                if negative:
                    at += _ONE
                start = at
                at, mantissa = _digits(data, at, np.uint64(0))
                count, exponent = np.int64(at - start), np.int64(0)
                if data[at] == decimal:
                    point = at + _ONE
                    at, mantissa = _digits(data, point, mantissa)
                    exponent = -np.int64(at - point)
                    count -= exponent
                if count:
                    blank = False
                    if count > 18:
                        mantissa, dropped = _long_digits(data, start, at)
                        exponent += dropped
                    if data[at] | _LOWER_CASE == _E:
                        at += _ONE
                        sign = -1 if data[at] == _MINUS else 1
                        if data[at] == _MINUS or data[at] == _PLUS:
                            at += _ONE
                        start = at
                        at, power = _digits(data, at, np.uint64(0))
                        if not 0 < np.int64(at - start) < 4:
                            return -1, 0
                        exponent += sign * np.int64(power)
                    if abs(exponent) >= len(_POWERS):
                        return -1, 0
                    value = np.float64(np.int64(mantissa))
                    if exponent <= 0:
                        value /= _POWERS[np.uint64(-exponent)]
                    else:
                        value *= _POWERS[np.uint64(exponent)]
                    values[row, slot] = -value if negative else value
                else:
                    if negative or at != start:
                        return -1, 0
                    word = 0
                    while ord("A") <= data[at] <= ord("z") and word < 1 << 32:
                        word = word << 8 | data[at] | _LOWER_CASE
                        at += _ONE
                    if word not in (0, _NA, _NAN, _NULL):
                        return -1, 0
                    values[row, slot] = np.nan
                slot += _ONE
            else:
                stop = _QUOTE if quoted else separator
                while data[at] != stop and data[at] != _NEWLINE:
                    if role == TEXT:
                        blank &= not _QUOTE < data[at] < 127
                        text[written] = data[at]
                        written += _ONE
                    at += _ONE
                if role == TEXT:
                    text[written] = _NEWLINE
                    written += _ONE
            if quoted:
                if data[at] != _QUOTE:
                    return -1, 0
                at += _ONE
        while data[at] == separator:
            at += _ONE
        if data[at] != _NEWLINE or blank:
            return -1, 0
        at += _ONE
        row += _ONE
    return np.int64(row), np.int64(written)
