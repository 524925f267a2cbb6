"""The two scores of every pair of datasets from two panels."""

from collections.abc import Sequence

import numpy as np

from dataome.cskl import kernels
from dataome.cskl.panels import Meeting, Panel, cross_products


def divergence_per_feature(captured: np.ndarray, alpha: float) -> np.ndarray:
    """Eq. 1 divided by n, from Σij (λi + μj)(Pi·Qj)² with each set of eigenvalues summing to 1."""
    return (alpha * (2 - captured) / (2 * (1 - alpha))).clip(0)


def captured_variance(
    cross: np.ndarray, rows: Sequence[np.ndarray], columns: Sequence[np.ndarray]
) -> np.ndarray:
    """Σij (λi + μj)(Pi·Qj)² for orthonormal axes; each side is its weights, scales and starts."""
    (lambdas, first, first_starts), (mus, second, second_starts) = rows, columns
    return kernels.weighted_squares(
        cross, lambdas * first**2, first_starts, second**2, second_starts
    ) + kernels.weighted_squares(cross, first**2, first_starts, mus * second**2, second_starts)


def cskl(first: Panel, second: Panel, meeting: Meeting, alpha: float) -> np.ndarray:
    """Eq. 1 on each pair's shared features, where both sets of axes are made orthonormal again."""
    cross = cross_products(first, second, meeting)
    shared = meeting.shared
    if (shared == first.layout.sizes[:, None]).all() and (shared == second.layout.sizes).all():
        captured = captured_variance(
            cross, *((p.weights, p.scales, p.starts) for p in (first, second))
        )
    else:
        in_first, first_left = _capture(first, second, cross, meeting.rows)
        in_second, second_left = (
            (in_first, first_left)
            if first is second
            else _capture(second, first, np.ascontiguousarray(cross.T), meeting.rows[::-1])
        )
        captured = in_first / second_left.T.clip(1e-12) + in_second.T / first_left.clip(1e-12)
    return shared * divergence_per_feature(captured, alpha)


def _capture(own: Panel, other: Panel, cross: np.ndarray, rows: list[np.ndarray]) -> np.ndarray:
    measured = np.zeros((len(other.layout.rows), len(own.layout.keys)), np.uint8)
    measured[:, rows[0]] = other.layout.measured.take(rows[1], axis=1)
    results = [
        kernels.restricted_capture(
            own.codes,
            own.layout.rows[features],
            span.start,
            own.scales[span],
            own.weights[span],
            measured,
            other.layout.lists,
            cross[span],
            other.code_weights,
            other.starts,
        )
        for span, features in zip(own.spans(), own.layout.lists, strict=True)
    ]
    return np.stack(results, axis=1)


def overlap(first: Panel, second: Panel, meeting: Meeting) -> np.ndarray:
    """How alike two datasets' matrices Σ w·P·Pᵀ are off the diagonal, on their shared features.

    Leaving out the diagonal takes chance off: shuffled features give 0, and a dataset with itself
    gives 1. Each side is scaled by the share of its weight that lies on the shared features.
    """
    cross = cross_products(first, second, meeting)
    total = kernels.weighted_squares(
        cross, first.code_weights, first.starts, second.code_weights, second.starts
    )
    panels = first, second
    diagonals = [
        panel.leverages if len(rows) == len(panel.codes) else panel.leverages.take(rows, axis=0)
        for panel, rows in zip(panels, meeting.rows, strict=True)
    ]
    sizes = []
    for own, other in (0, 1), (1, 0):
        panel = panels[own]
        on_shared = (meeting.measured[other] @ diagonals[own])[panels[other].layout.lists]
        weight, squares = (np.add.reduceat(panel.weights**k, panel.starts[:-1]) for k in (1, 2))
        squares -= np.einsum("ga,ga->a", panel.leverages, panel.leverages)
        sizes.append(on_shared / weight * np.sqrt(squares.clip(1e-12)))
    return (total - diagonals[0].T @ diagonals[1]) / (sizes[0].T * sizes[1]).clip(1e-12)
