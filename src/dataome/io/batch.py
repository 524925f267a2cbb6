"""Where a step that runs per dataset writes each result."""

from collections.abc import Sequence
from pathlib import Path

from dataome.errors import DataomeError
from dataome.io import store
from dataome.io.atomic import PathLike, file_name


def dataset_file(folder: PathLike, identifier: str) -> Path:
    return Path(folder, f"{file_name(identifier)}.h5ad")


def batch_targets(
    paths: Sequence[PathLike],
    kind: store.Format,
    *,
    output: PathLike | None,
    folder: PathLike | None,
) -> list[tuple[PathLike, Path]]:
    """Pair each stored file with ``output``, or with the file named after its id in ``folder``."""
    sources: dict[Path, PathLike] = {}
    inputs = {Path(path).resolve() for path in paths}
    for path in paths:
        identifier = store.check_stamp(path, store.read_stamp(path), kind).id
        target = Path(output) if output else dataset_file(folder or "", identifier)
        if target in sources:
            raise DataomeError(
                f"{path}: has the id {identifier}, as {sources[target]} does; give each its own."
            )
        if target.resolve() in inputs:
            raise DataomeError(f"{target}: is an input; choose another folder for the output.")
        sources[target] = path
    return [(path, target) for target, path in sources.items()]
