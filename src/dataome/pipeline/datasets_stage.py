"""The first stage of a run: from the samplesheet to standardised datasets."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

import pandas as pd

from dataome.errors import DataomeError
from dataome.fetch.sheet import fetch_sheet
from dataome.io.samplesheet import Samplesheet
from dataome.io.sheet_columns import FILE_COLUMNS
from dataome.io.tables import write_table
from dataome.pipeline.ledger import Ledger
from dataome.pipeline.settings import RunSettings
from dataome.prepare.describe import write_description
from dataome.prepare.steps import standardize_sheet

STAGE = "datasets"

_COMPANION = re.compile(r"\.cls$|sdrf|barcode|cell|feature|gene|peak", re.IGNORECASE)


def standardize_all(
    sheet: Samplesheet, ledger: Ledger, settings: RunSettings, threads: int | None
) -> list[Path]:
    """Write ``standardized/``, ``datasets.tsv`` and ``skipped.tsv``; return the datasets' files."""
    folder = ledger.folder
    sheet = fetch_sheet(sheet, folder / "downloads", skip_invalid=settings.skip_invalid)
    named = set(sheet.rows[list(FILE_COLUMNS)].to_numpy().ravel())

    @cache
    def neighbours(parent: Path) -> list[Path]:
        found = (file for file in parent.iterdir() if _COMPANION.search(file.name))
        return sorted(file for file in found if str(file) not in named and file.is_file())

    def recall(row: Mapping[str, str], write: Callable[[], list[Path]]) -> list[Path]:
        path = Path(row["path"])
        beside = [file for file in neighbours(path.parent) if _is_read_with(file, path)]
        inputs = path, beside, settings.prepare.for_row(row)
        return ledger.recall(STAGE, f"row {row['id']}", inputs, write)

    done = standardize_sheet(
        sheet.rows,
        folder / "standardized",
        settings.prepare,
        threads=threads,
        skip_invalid=settings.skip_invalid,
        recall=recall,
    )
    paths = sorted(path for files in done.files.values() for path in files)
    if len({path.name.casefold() for path in paths}) < len(paths):
        twice = pd.Index([path.stem.casefold() for path in paths])
        raise DataomeError(f"{twice[twice.duplicated()][0]}: names two datasets; rename one.")
    write_table(pd.concat([sheet.skipped, done.skipped]).sort_values("id"), folder / "skipped.tsv")
    rows, table = ledger.cache / "rows.tsv", folder / "datasets.tsv"
    sheet.write(rows)
    ledger.step(STAGE, table, [paths, rows], lambda: write_description(paths, table, sheet=rows))
    return paths


def _is_read_with(file: Path, matrix: Path) -> bool:
    """Whether a reader may open ``file`` beside ``matrix``, so that a change to it matters."""
    if file.suffix.lower() == ".cls":
        return matrix.name.startswith(file.stem)
    return "sdrf" in file.name.lower() or ".mtx" in matrix.name.lower()
