"""The main figures, as SVG with editable text and as PNG."""

import textwrap
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import EllipseCollection, LineCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize, PowerNorm, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from dataome.io.atomic import Outputs
from dataome.report.content import Adc, Content, DatasetNetwork, Diseases, Explanations, Rex
from dataome.report.layout import ring_positions
from dataome.report.style import HEAT, OTHER, colours

_INK, _LINE = "#1d2733", "#66748a"
_HEAT = LinearSegmentedColormap.from_list("heat", HEAT).with_extremes(bad="#f1f3f6")
_STYLE: Any = {
    "font.size": 9,
    "text.color": _INK,
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "dataome",
}
_DRAWN_EDGES = 5000
_LABELLED_NODES = 120


def write_figures(content: Content, folder: Path, outputs: Outputs) -> None:
    """Write ``NAME.svg`` and ``NAME.png`` for each figure that the results allow."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        for name, figure in _figures(content):
            figure.savefig(outputs.stage(folder / f"{name}.svg"), metadata={"Date": None})
            figure.savefig(
                outputs.stage(folder / f"{name}.png"), dpi=200, pil_kwargs={"compress_level": 3}
            )


def _figures(content: Content) -> Iterator[tuple[str, Figure]]:
    if content.network:
        yield "network", _network(content.network)
    if content.diseases:
        yield "diseases", _diseases(content.diseases)
    if content.network and content.explanations.terms["significant"].any():
        yield "enrichment", _enrichment(content.explanations, content.network)
    if content.adc and content.adc.pairs["genes"].notna().any():
        yield "adc", _adc(content.adc)
    if content.rex and len(content.rex.module_submodule):
        yield "rex", _rex(content.rex)


def _short(text: str, width: int) -> str:
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= width else f"{text[: width - 1]}…"


def _sheet(width: float, height: float, title: str, caption: str) -> Figure:
    figure = Figure((width, height))
    figure.text(0.25 / width, 1 - 0.35 / height, _short(title, 90), size=12, weight="bold")
    figure.text(0.25 / width, 1 - 0.57 / height, caption, color=_LINE)
    return figure


def _axes(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    """Bare axes, placed in inches."""
    box = np.array([left, bottom, width, height]) / np.tile(figure.get_size_inches(), 2)
    axes = figure.add_axes(tuple(box))
    axes.set_axis_off()
    return axes


def _colour_bar(figure: Figure, left: float, bottom: float, norm: Normalize, label: str) -> None:
    axes = _axes(figure, left, bottom, 0.12, 1.5)
    axes.set_axis_on()
    bar = figure.colorbar(ScalarMappable(norm, _HEAT), axes, label=label)
    bar.outline.set_linewidth(0)
    axes.locator_params(axis="y", nbins=4)


def _network(network: DatasetNetwork) -> Figure:
    nodes, discs = network.nodes, network.communities
    edges = network.edges.head(min(network.listed, _DRAWN_EDGES))
    kind = "significant edges" if edges["significant"].all() else "edges (dashed: not significant)"
    drawn = f"; the strongest {len(edges):,} drawn" if len(edges) < network.total else ""
    caption = f"{len(nodes):,} datasets, {network.total:,} {kind}{drawn}. Discs are communities."
    points = nodes[["x", "y"]].to_numpy()
    low, high = points.min(axis=0) - 1.15, points.max(axis=0) + 1.15
    inch = min(*(np.array([8.4, 6.6]) / (high - low)), 1.1)
    width, height = np.maximum((high - low) * inch, (5.5, 3.6))
    figure = _sheet(width + 2.2, height + 0.8, "Dataset similarity network", caption)
    axes = _axes(figure, 0.1, 0.1, width, height)
    middle, half = (low + high) / 2, np.array([width, height]) / inch / 2
    axes.set(
        xlim=middle[0] + half[0] * np.array([-1, 1]), ylim=middle[1] + half[1] * np.array([-1, 1])
    )

    palette = colours(nodes["colour"])
    fill = nodes["colour"].map(palette).astype(object).where(nodes["colour"].isin(palette), OTHER)
    main = fill.groupby(nodes["community"]).agg(lambda shades: max(shades, key=list(shades).count))
    halo = main[discs["community"]].tolist()
    size = 2 * discs["radius"].to_numpy(float)
    axes.add_collection(
        EllipseCollection(
            size, size, 0, units="xy", offsets=discs[["x", "y"]].to_numpy(float),
            offset_transform=axes.transData, facecolors=to_rgba_array(halo, 0.11),
        )
    )  # fmt: skip
    a, b = edges["a"].to_numpy(), edges["b"].to_numpy()
    shade = np.where(fill.to_numpy()[a] == fill.to_numpy()[b], fill.to_numpy()[a], _LINE)
    for (colour, significant), rows in edges.groupby([shade, "significant"]).indices.items():
        # One line with breaks draws far faster than a line for each edge.
        path = np.stack([points[a[rows]], points[b[rows]], np.full((len(rows), 2), np.nan)], 1)
        axes.plot(
            *path.reshape(-1, 2).T, color=colour, linestyle="-" if significant else "--",
            linewidth=np.clip(7 / np.sqrt(len(edges)), 0.25, 1.3), alpha=0.5, zorder=1,
        )  # fmt: skip
    diameter = np.clip(72 * inch * 0.42, 1.5, 13)
    axes.scatter(
        *points.T, s=diameter**2, c=fill.tolist(), edgecolors="white", linewidths=diameter / 14
    )

    taken: list[np.ndarray] = []

    def place(text: str, x: float, y: float, size: float, weight: str) -> bool:
        lines = text.split("\n")
        half = np.array([0.32 * max(map(len, lines)), 0.55 * len(lines)]) * size / 72 / inch
        box = np.array([x, y, *half])
        if any((np.abs(box[:2] - other[:2]) < half + other[2:]).all() for other in taken):
            return False
        taken.append(box)
        axes.text(x, y, text, size=size, weight=weight, ha="center", va="center", linespacing=1)
        return True

    for disc in discs.head(30).itertuples():
        title = "\n".join(_short(line, 40) for line in disc.lines)
        place(title, disc.x, disc.y + disc.radius, np.clip(inch * 20, 6.5, 11), "bold")
    if len(nodes) <= _LABELLED_NODES:
        size = np.clip(inch * 10.5, 4.5, 8)
        gap = (diameter / 2 + 0.7 * size) / 72 / inch
        for node in nodes.itertuples():
            any(place(_short(node.id, 22), node.x, node.y + y, size, "normal") for y in (-gap, gap))
    entries = palette | ({"other": OTHER} if (fill == OTHER).any() else {})
    figure.legend(
        [Line2D([], [], marker="o", linestyle="", color=colour) for colour in entries.values()],
        [_short(label, 26) for label in entries],
        title=network.colour_by, alignment="left", frameon=False, handletextpad=0.1,
        loc="center left", bbox_to_anchor=(1 - 2.15 / (width + 2.2), 0.47),
    )  # fmt: skip
    return figure


def _ring(
    title: str, caption: str, nodes: pd.DataFrame, a: np.ndarray, b: np.ndarray, weight: np.ndarray
) -> Figure:
    """``nodes`` has ``label``, ``size`` and ``colour``; ``a`` and ``b`` are rows of it."""
    height = max(2.4, 0.36 * np.ceil(len(nodes) / 2) ** 0.87 * 1.2)
    span = min(height, 4.2)
    figure = _sheet(span + 6.6, height + 1.1, title, caption)
    axes = _axes(figure, 2.9, 0.25, span, height)
    axes.set(xlim=(-1, 1), ylim=(-1, 1))
    seats = ring_positions(len(nodes))
    t = np.linspace(0, 1, 24)[:, None]
    bend = (seats[a] + seats[b]) / 2 * (1 - np.abs(seats[a] - seats[b]) / 2).clip(0, 1) * 0.75
    curves = ((1 - t) ** 2 * seats[a] + 2 * t * (1 - t) * bend + t**2 * seats[b]).T
    share = weight / weight.max(initial=1e-9)
    axes.add_collection(
        LineCollection(
            list(np.stack([curves.real, curves.imag], -1)), linewidths=0.5 + 4.5 * share,
            colors=[(_LINE, alpha) for alpha in 0.25 + 0.4 * share], zorder=1,
        )
    )  # fmt: skip
    area = 30 + 190 * nodes["size"] / nodes["size"].max()
    axes.scatter(
        seats.real, seats.imag, area, nodes["colour"].tolist(), edgecolors=_LINE, linewidths=0.4,
        clip_on=False,
    )  # fmt: skip
    for seat, label in zip(seats, nodes["label"], strict=True):
        text = textwrap.fill(_short(label, 72 if len(nodes) <= 24 else 38), 38)
        x = seat.real + np.sign(seat.real) * 0.3 / span
        axes.text(x, seat.imag, text, ha="left" if x > 0 else "right", va="center")
    return figure


def _diseases(diseases: Diseases) -> Figure:
    ids = pd.Index(diseases.nodes["id"])
    a, b = (ids.get_indexer(diseases.links[end]) for end in "ab")
    kept = np.flatnonzero((a >= 0) & (b >= 0))[:150]
    weight = diseases.links["weight"].to_numpy()[kept]
    nodes = diseases.nodes.rename(columns={"id": "label", "datasets": "size"})
    caption = (
        f"Line width: similar dataset pairs (up to {weight.max():.0f}). Circle area: datasets."
    )
    return _ring("Disease network", caption, nodes, a[kept], b[kept], weight)


def _enrichment(explanations: Explanations, network: DatasetNetwork) -> Figure:
    """The map of the largest community that has enriched sets, or else of the first group."""
    terms = explanations.terms[explanations.terms["significant"]]
    titles = dict(zip(network.communities["group"], network.communities["title"], strict=True))
    group = next(name for name in [*titles, *terms["group"]] if (terms["group"] == name).any())
    terms = terms[terms["group"] == group].sort_values("seat")
    a, b = (terms.index.get_indexer(explanations.map[end]) for end in "ab")
    kept = (a >= 0) & (b >= 0)
    strength = -np.log10(terms["q"].to_numpy())
    norm = Normalize(0, max(strength.max(), 2))
    nodes = terms[["label"]].assign(size=terms["overlap"], colour=list(_HEAT(norm(strength))))
    figure = _ring(
        f"Enrichment map of {group}" + (f" ({titles[group]})" if group in titles else ""),
        "Circle area: explaining genes in the set. Line width: share of them in common.",
        *(nodes, a[kept], b[kept], explanations.map["jaccard"].to_numpy(float)[kept]),
    )
    _colour_bar(figure, figure.get_figwidth() - 0.85, 0.3, norm, "−log₁₀ q")
    return figure


def _heat_map(
    title: str,
    caption: str,
    values: np.ndarray,
    rows: Sequence[str],
    columns: Sequence[str],
    unit: str,
) -> Figure:
    cell = min(0.32, 6.5 / max(values.shape))
    size = np.clip(cell * 62, 4, 9)
    height, width = cell * np.array(values.shape)
    left, bottom = (0.3 + max(map(len, names)) * size / 110 for names in (rows, columns))
    figure = _sheet(max(left + width + 1.2, 7), bottom + max(height, 1.5) + 0.8, title, caption)
    axes = _axes(figure, left, bottom, width, height)
    norm = PowerNorm(0.5, 0, np.nanmax(values) or 1)
    axes.imshow(values, _HEAT, norm, aspect="auto", interpolation="none")
    for row, name in enumerate(rows):
        axes.text(-0.7, row, name, size=size, ha="right", va="center")
    for column, name in enumerate(columns):
        axes.text(column, len(rows) - 0.3, name, size=size, ha="center", va="top", rotation=90)
    _colour_bar(figure, left + width + 0.2, bottom, norm, unit)
    return figure


def _adc(adc: Adc) -> Figure:
    ids = pd.Index(adc.order)
    a, b = (ids.get_indexer(adc.pairs[end]) for end in "ab")
    kept = (a >= 0) & (b >= 0)
    counts = np.full((len(ids), len(ids)), np.nan)
    counts[a[kept], b[kept]] = counts[b[kept], a[kept]] = adc.pairs["genes"][kept]
    names = [_short(name, 26) for name in ids]
    caption = "Genes with the same co-expression in both datasets. Grey: not compared."
    return _heat_map("Highly interrelated genes (ADC)", caption, counts, names, names, "genes")


def _rex(rex: Rex) -> Figure:
    table = rex.module_submodule.astype({"module": int, "submodule": int})
    matrix = table.pivot_table("probability", "submodule", "module").iloc[:40, :40]
    sets = rex.modules[rex.modules["level"] == "submodule"].set_index("number")["top_gene_sets"]
    rows = [_short(f"{n}: {sets.get(n, '').split(';')[0]}", 44) for n in matrix.index]
    columns = [f"module {number}" for number in matrix.columns]
    caption = "Rows are submodules, named by their most probable gene set."
    return _heat_map("REx modules", caption, matrix.to_numpy(), rows, columns, "probability")
