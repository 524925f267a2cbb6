"""The HDF5 files that dataome stores: stamped with their format, and sealed with a checksum.

The layout is AnnData's, written with h5py so that matrices can stream and so that a step which
opens thousands of files does not pay for building an AnnData object from each.
"""

import json
import math
import mmap
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self, TypeVar

import h5py
import numpy as np
import pandas as pd
import xxhash
from numpy.typing import ArrayLike

from dataome._version import __version__
from dataome.errors import DataomeError
from dataome.io.atomic import PathLike, atomic_path
from dataome.io.hdf5_files import HDF5, create_file, get, open_file, put, set_text

Value = TypeVar("Value")

_SEAL = b"dataome:"
_SEAL_SIZE = len(_SEAL) + 16
_FIXED_FROM, _FIXED_UP_TO = 1000, 64
"""How many names, of at most how many letters, are stored at a fixed length, which is faster."""


@dataclass(frozen=True)
class Format:
    """A kind of stored file. ``step`` is the command that writes it."""

    name: str
    version: int
    step: str


@dataclass(frozen=True)
class Stamp:
    """What every stored file says of itself, in ``uns/dataome``."""

    format: str
    format_version: int
    software_version: str
    id: str
    parameters: dict[str, Any]
    record: dict[str, Any]

    @classmethod
    def new(
        cls, kind: Format, identifier: str, parameters: Mapping[str, Any], record: Mapping[str, Any]
    ) -> Self:
        return cls(kind.name, kind.version, __version__, identifier, dict(parameters), dict(record))

    @classmethod
    def from_fields(cls, stored: Mapping[str, Any]) -> Self:
        parsed = {name: json.loads(stored[name]) for name in ("parameters", "record")}
        return cls(**{**stored, **parsed, "format_version": int(stored["format_version"])})

    def to_fields(self) -> dict[str, Any]:
        """As it is stored, with ``parameters`` and ``record`` in JSON."""
        return vars(self) | {
            "parameters": json.dumps(self.parameters, sort_keys=True, default=_plain),
            "record": json.dumps(self.record, default=_plain),
        }


@contextmanager
def create(
    path: PathLike,
    kind: Format,
    *,
    identifier: str,
    parameters: Mapping[str, Any],
    record: Mapping[str, Any] | None = None,
) -> Iterator[h5py.File]:
    """Write a stored file atomically. ``parameters`` (with the seed) and ``record`` are JSON."""
    with atomic_path(path) as temporary:
        with create_file(temporary) as file:
            _encode(file["/"], "anndata")
            stamp = create_group(create_group(file, "uns"), "dataome")
            for name, value in (
                Stamp.new(kind, identifier, parameters, record or {}).to_fields().items()
            ):
                is_text = isinstance(value, str)
                node = put(stamp, name, np.array(value, object if is_text else None))
                _mark(node, "string" if is_text else "numeric-scalar", "0.2.0")
            yield file
        digest = content_digest(temporary)
        with temporary.open("ab") as raw:
            raw.write(_SEAL + digest.encode())


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)


def content_digest(path: PathLike, *, length: int | None = None) -> str:
    """A hash of a file's bytes, or of the first ``length``."""
    size = Path(path).stat().st_size if length is None else length
    digest, window = xxhash.xxh3_64(), 1 << 26
    with Path(path).open("rb") as file:
        for start in range(0, size, window):
            span = min(window, size - start)
            with mmap.mmap(file.fileno(), span, offset=start, access=mmap.ACCESS_READ) as view:
                digest.update(view)
    return digest.hexdigest()


def read_seal(path: PathLike) -> str | None:
    """The checksum at the end of a stored file, unverified; None if the file has none."""
    with Path(path).open("rb") as file:
        file.seek(max(Path(path).stat().st_size - _SEAL_SIZE, 0))
        tail = file.read()
    return tail[len(_SEAL) :].decode("latin-1") if tail.startswith(_SEAL) else None


def is_intact(path: PathLike) -> bool:
    """Whether a stored file still has exactly the bytes that were written."""
    seal = read_seal(path)
    length = Path(path).stat().st_size - _SEAL_SIZE
    return seal is not None and seal == content_digest(path, length=length)


def read_stamp(path: PathLike) -> Stamp | None:
    """What a file says of itself, without checking the rest; None if it is not one of ours."""
    with Path(path).open("rb") as raw:
        if raw.read(len(HDF5)) != HDF5:
            return None
    try:
        with open_file(path) as file:
            return _stamp(file) if "uns/dataome/format" in file else None
    except (OSError, LookupError, ValueError, TypeError, AttributeError, RuntimeError) as error:
        raise DataomeError(f"{path}: is damaged or cut short; make or copy it again.") from error


def _stamp(file: h5py.File) -> Stamp:
    names = (field.name for field in fields(Stamp))
    return Stamp.from_fields({n: _decoded(get(file, f"uns/dataome/{n}")).item() for n in names})


def check_stamp(path: PathLike, stamp: Stamp | None, kind: Format) -> Stamp:
    """Refuse a file of another kind, or from a later release."""
    if stamp is None or stamp.format != kind.name:
        found = f"a {stamp.format} file, " if stamp else ""
        raise DataomeError(
            f"{path}: is {found}not a {kind.name} file; give the output of `dataome {kind.step}`."
        )
    if stamp.format_version > kind.version:
        raise DataomeError(
            f"{path}: has format version {stamp.format_version}, and this release reads up to "
            f"{kind.version}; upgrade dataome."
        )
    return stamp


@contextmanager
def open_stored(
    path: PathLike, kind: Format, *, verify: bool = True
) -> Iterator[tuple[h5py.File, Stamp]]:
    """Open a stored file after checking its checksum, format and version."""
    if verify and not is_intact(path):
        if read_seal(path) is None:
            check_stamp(path, read_stamp(path), kind)
        raise DataomeError(
            f"{path}: was damaged or changed after it was written; "
            f"make it again with `dataome {kind.step}`."
        )
    with open_file(path) as file:
        yield file, check_stamp(path, _stamp(file) if "uns/dataome" in file else None, kind)


def _encode(node: h5py.HLObject, encoding: str, version: str = "0.1.0") -> Any:
    _mark(node.id, encoding, version)
    return node


def _mark(node: h5py.h5d.DatasetID | h5py.h5g.GroupID, encoding: str, version: str) -> None:
    set_text(node, "encoding-type", encoding)
    set_text(node, "encoding-version", version)


def create_group(parent: h5py.Group, name: str) -> h5py.Group:
    """A mapping, such as ``obsm`` or a part of ``uns``; the existing one if there is one."""
    return parent[name] if name in parent else _encode(parent.create_group(name), "dict")


def create_array(parent: h5py.Group, name: str, shape: tuple[int, ...], dtype: Any) -> h5py.Dataset:
    """An empty numeric array, to be filled in blocks."""
    return _encode(parent.create_dataset(name, shape, dtype), "array", "0.2.0")


def create_sparse(parent: h5py.Group, name: str, shape: tuple[int, int]) -> h5py.Group:
    """The group of a CSR matrix, still without its three arrays."""
    group = _encode(parent.create_group(name), "csr_matrix")
    group.attrs["shape"] = shape
    return group


def write_array(parent: h5py.Group, name: str, values: ArrayLike) -> None:
    """Store numbers or text."""
    array = np.asarray(values)
    if array.dtype.kind not in "OUT":
        _mark(put(parent, name, array), "array", "0.2.0")
        return
    array = array.astype(object, copy=False)
    if array.size >= _FIXED_FROM and "".join(names := array.ravel().tolist()).isascii():
        width = max(map(len, names))
        if 0 < width <= _FIXED_UP_TO:
            array = array.astype(f"S{width}").view(h5py.string_dtype(length=width))
    _mark(put(parent, name, array), "string-array", "0.2.0")


def read_array(node: h5py.Dataset) -> np.ndarray:
    """Read what ``write_array`` stored; text comes as an object array."""
    return _decoded(node[...])


def _decoded(array: np.ndarray) -> np.ndarray:
    if array.dtype.kind not in "OS":
        return array
    texts = map(bytes.decode, array.ravel().tolist())
    return np.fromiter(texts, object, array.size).reshape(array.shape)


def reader(path: PathLike, name: str, read: Callable[[Any], Value]) -> Callable[[], Value]:
    """A function that opens the file again, and applies ``read`` to one of its members."""
    path = Path(path).resolve()

    def call() -> Value:
        with open_file(path) as file:
            return read(file[name])

    return call


def array_reader(node: h5py.Dataset) -> Callable[..., np.ndarray]:
    """A function that reads a numeric array, or its ``start:stop`` as a flat one, at a later time.

    It goes straight to the bytes, so threads do not queue for HDF5's lock.
    """
    path, offset = Path(node.file.filename).resolve(), node.id.get_offset() or 0
    shape, dtype = node.shape, node.dtype

    def read(start: int = 0, stop: int | None = None) -> np.ndarray:
        count = math.prod(shape) if stop is None else stop - start
        values = np.fromfile(path, dtype, count, offset=offset + start * dtype.itemsize)
        return values.reshape(shape) if stop is None else values

    return read


def write_frame(parent: h5py.Group, name: str, frame: pd.DataFrame) -> None:
    """Store a table with a text index. Columns that are not plain numbers become categories."""
    group = _encode(parent.create_group(name), "dataframe", "0.2.0")
    # HDF5 takes a slash for a path, and the index has a name of its own.
    keys = [str(column).replace("/", "∕") for column in frame.columns]
    keys = [f"{key}_" if key in ("", ".", "_index") else key for key in keys]
    set_text(group.id, "_index", "_index")
    group.attrs["column-order"] = np.array(keys, dtype=h5py.string_dtype())
    write_array(group, "_index", frame.index.astype(str).to_numpy(object))
    for key, (_, column) in zip(keys, frame.items(), strict=True):
        if isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiub":
            write_array(group, key, column.to_numpy())
            continue
        codes, categories = _as_categories(column)
        node = _encode(group.create_group(key), "categorical", "0.2.0")
        node.attrs["ordered"] = False
        write_array(node, "categories", categories)
        write_array(node, "codes", codes)


def _as_categories(column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """The codes, -1 where a cell is empty, and the sorted texts that they stand for."""
    codes, values = pd.factorize(column)
    places, texts = pd.factorize(np.array([str(value) for value in values], object), sort=True)
    return np.append(places, -1).astype(np.min_scalar_type(-len(texts) - 1))[codes], texts


def read_frame(group: h5py.Group) -> pd.DataFrame:
    """Read what ``write_frame`` stored."""

    def column(key: str) -> Any:
        if isinstance(h5py.h5o.open(group.id, key.encode()), h5py.h5d.DatasetID):
            return get(group, key)
        categories = _decoded(get(group, f"{key}/categories"))
        return pd.Categorical.from_codes(get(group, f"{key}/codes"), categories, validate=False)

    return pd.DataFrame(
        {key.replace("∕", "/"): column(key) for key in group.attrs["column-order"]},
        index=pd.Index(_decoded(get(group, "_index")), dtype=object),
    )
