"""Finding the samples that two datasets have in common."""

import re
from collections.abc import Sequence
from itertools import combinations, product

import pandas as pd

from dataome.io import store
from dataome.io.atomic import PathLike
from dataome.io.signature_format import SIGNATURE
from dataome.io.tables import write_table
from dataome.prepare.fingerprints import Fingerprints

COLUMNS = ["a", "b", "sample_a", "sample_b", "evidence", "correlation"]


def find_shared_samples(
    signatures: Sequence[PathLike],
    *,
    against: Sequence[PathLike] | None = None,
    threads: int | None = None,
) -> pd.DataFrame:
    """One row for each pair of samples that are the same measurement, with ``a`` < ``b``."""

    def load(path: PathLike) -> tuple[str, set[str]]:
        with store.open_stored(path, SIGNATURE) as (file, stamp):
            names = Fingerprints.read(file["uns/fingerprints"]).samples
        return stamp.id, {name for name in names if re.fullmatch(r"(GSM|[SED]RR)\d+", name)}

    loaded = list(map(load, signatures))
    pairs = combinations(loaded, 2) if against is None else product(loaded, map(load, against))
    rows = [
        (min(a, b), max(a, b), name, name, "accession", float("nan"))
        for (a, first), (b, second) in pairs
        for name in first & second
    ]
    return pd.DataFrame(sorted(rows), columns=COLUMNS)


def write_shared_samples(
    signatures: Sequence[PathLike],
    output: PathLike,
    *,
    against: Sequence[PathLike] | None = None,
    threads: int | None = None,
) -> None:
    """The step ``shared-samples``."""
    write_table(find_shared_samples(signatures, against=against, threads=threads), output)
