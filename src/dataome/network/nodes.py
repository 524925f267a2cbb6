"""What is known about the datasets, and the labels that group them."""

from collections import Counter
from collections.abc import Collection

import pandas as pd

from dataome.errors import DataomeError
from dataome.io.atomic import PathLike
from dataome.io.delimited import read_user_table
from dataome.io.features import examples
from dataome.io.sheet_columns import FILE_COLUMNS, canonical_names, header_words

_NO_LABEL = ["", "na", "n/a", "nan", "unknown", "-"]


def read_attributes(source: pd.DataFrame | PathLike) -> pd.DataFrame:
    """A samplesheet or a table of datasets as text, indexed by id and without its paths."""
    if isinstance(source, pd.DataFrame):
        name, table = "datasets", source.astype("string").fillna("").astype(object)
    else:
        name, table = str(source), read_user_table(source, expect=header_words())
    # The table of `describe` has our names already, and its `samples` is a count, not a file.
    if "source_id" not in table:
        table = table.set_axis(canonical_names(map(str, table.columns))[0], axis="columns")
        table = table.drop(columns=list(FILE_COLUMNS) if "path" in table else [], errors="ignore")
    if "id" not in table:
        raise DataomeError(f"{name}: has no column id; give a samplesheet or datasets.tsv.")
    if len(repeated := table["id"][table["id"].duplicated()]):
        raise DataomeError(f"{name}: repeats the id {examples(repeated)}; give each id one row.")
    return table.set_index("id")


def labels(attributes: pd.DataFrame, column: str) -> pd.Series:
    """A column's values with case and spacing made alike, and ``""`` where there is none."""
    if column not in attributes:
        return pd.Series("", attributes.index, dtype=object)
    written = attributes[column].astype(str).str.split().str.join(" ")
    folded = written.str.casefold()
    return written.groupby(folded).transform("max").mask(folded.isin(_NO_LABEL), "")


def commonest(values: Collection[str]) -> str:
    """The label that most of a community has, or the two that together cover most of it."""
    counts = Counter(sorted(filter(None, values)))
    for top in (counts.most_common(1), counts.most_common(2)):
        if sum(count for _, count in top) > len(values) / 2:
            return ", ".join(label for label, _ in top)
    return "mixed" if len(counts) > 2 else ""
