"""GraphML and Cytoscape JSON, written a block of rows at a time: a network can have millions."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from html import escape
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_ROWS_AT_ONCE = 1 << 17
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_GRAPHML_TYPES = {"f": "double", "i": "long", "u": "long", "b": "boolean"}
_ENDS = {"a": "source", "b": "target"}

Field = tuple[str, str, str]
"""A column, with the text before and after its value. An empty cell drops all three."""


def write_graphml(nodes: pd.DataFrame, edges: pd.DataFrame, path: Path) -> None:
    """``nodes`` has ``id`` and ``edges`` has ``a`` and ``b``; the other columns are attributes."""
    keys, bodies = [], []
    for tag, table, ends in (("node", nodes, {"id": "id"}), ("edge", edges, _ENDS)):
        fields = [(column, f' {name}="', '"') for column, name in ends.items()]
        fields[-1] = (*fields[-1][:2], '">')
        for number, column in enumerate(table.columns.drop(list(ends))):
            key, kind = f"{tag[0]}{number}", _GRAPHML_TYPES.get(table[column].dtype.kind, "string")
            keys.append(
                f'<key id="{key}" for="{tag}" attr.name="{_xml(column)}" attr.type="{kind}"/>\n'
            )
            fields.append((column, f'<data key="{key}">', "</data>"))
        bodies.append(_lines(table, f"<{tag}", fields, f"</{tag}>\n", _xml))
    with path.open("wb") as file:
        file.write(
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
            f'{"".join(keys)}<graph edgedefault="undirected">\n'.encode()
        )
        for body in bodies:
            file.writelines(body)
        file.write(b"</graph>\n</graphml>\n")


def write_cytoscape(nodes: pd.DataFrame, edges: pd.DataFrame, path: Path) -> None:
    """The same network as the ``.cyjs`` that Cytoscape and Cytoscape.js import."""
    # Cytoscape labels a node by its name, and NetworkX knows it by its value.
    nodes = nodes.assign(**{key: nodes["id"] for key in ("name", "value") if key not in nodes})
    with path.open("wb") as file:
        file.write(b'{"data":{"name":"dataome"},"directed":false,"elements":{')
        for start, table in ((b'"nodes":[\n', nodes), (b'],"edges":[\n', edges)):
            table = table.rename(columns=_ENDS) if table is edges else table
            fields = [(c, f"{',' * (i > 0)}{json.dumps(c)}:", "") for i, c in enumerate(table)]
            file.write(start)
            file.writelines(_lines(table.iloc[:-1], '{"data":{', fields, "}},\n", json.dumps))
            file.writelines(_lines(table.iloc[-1:], '{"data":{', fields, "}}\n", json.dumps))
        file.write(b"]}}\n")


def _xml(text: str) -> str:
    return escape(_NOT_IN_XML.sub(" ", text))


def _lines(
    table: pd.DataFrame, start: str, fields: Sequence[Field], end: str, quote: Callable[[str], str]
) -> Iterator[pa.Buffer]:
    for first in range(0, len(table), _ROWS_AT_ONCE):
        block = table.iloc[first : first + _ROWS_AT_ONCE]
        cells = [
            pc.binary_join_element_wise(before, _cells(block[column], quote), after, "")
            for column, before, after in fields
        ]
        lines = pc.binary_join_element_wise(start, *cells, end, "", null_handling="skip")
        yield lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()]


def _cells(column: pd.Series, quote: Callable[[str], str]) -> pa.Array:
    if column.dtype.kind in _GRAPHML_TYPES:
        values = column.where(np.isfinite(column)) if column.dtype.kind == "f" else column
        return pa.array(values, from_pandas=True).cast(pa.string())
    codes, words = pd.factorize(column)
    quoted = pa.array([quote(str(word)) if word != "" else None for word in words], pa.string())
    return quoted.take(pa.array(codes, mask=codes < 0))
