"""Outputs appear whole or not at all."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import TracebackType
from typing import Self

import xxhash

from dataome.errors import DataomeError

PathLike = str | os.PathLike[str]

PARTIAL_PREFIX = ".dataome-partial-"


class Outputs:
    """Files that are put in place together when the ``with`` block ends without an error.

    ``stage`` gives the temporary path to write in place of a target. It ends with the target's
    name, so that writers which go by the suffix still work.
    """

    def __init__(self) -> None:
        self._staged: dict[Path, Path] = {}
        self._new_folders: list[Path] = []

    def stage(self, target: PathLike) -> Path:
        target = Path(target).resolve()
        if target.exists() and not target.is_file():
            raise DataomeError(f"{target}: is not a regular file; name a file to write.")
        self._new_folders += [folder for folder in target.parents if not folder.exists()]
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = target.with_name(f"{PARTIAL_PREFIX}{secrets.token_hex(4)}-{target.name[-100:]}")
        self._staged[temporary] = target
        return temporary

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        if error is None:
            for temporary, target in self._staged.items():
                temporary.replace(target)
            return
        started = [target for temporary, target in self._staged.items() if temporary.exists()]
        for temporary in self._staged:
            temporary.unlink(missing_ok=True)
        for folder in sorted(self._new_folders, reverse=True):
            with suppress(OSError):
                folder.rmdir()
        if isinstance(error, OSError | RuntimeError) and "No space left" in str(error) and started:
            raise DataomeError(
                f"{started[-1]}: the disk is full; free some space and run again."
            ) from error


@contextmanager
def atomic_path(target: PathLike) -> Iterator[Path]:
    """A temporary path that becomes ``target`` when the block ends without an error."""
    with Outputs() as outputs:
        yield outputs.stage(target)


def file_name(identifier: str) -> str:
    """A stem that is safe in any shell and file system. Different ids get different stems."""
    safe = re.sub(r"[^A-Za-z0-9_.-]+", "_", identifier).strip("._-")[:80]
    if safe == identifier:
        return safe
    return f"{safe or 'id'}-{xxhash.xxh3_64_hexdigest(identifier.encode())[:10]}"
