"""What kind of numbers a matrix holds, judged from an excerpt of its rows."""

import numpy as np

from dataome.io.matrix import Block, dense

_VALUES_JUDGED = 200_000

_SURELY_LOG, _SURELY_UNLOGGED = 22, 64
"""Bounds on the 99.9th percentile: 2²² is about the top of an array or of a gene's read count."""

_MOST_GENES_IN_A_CELL = 11_000
_FEWEST_CELLS_IN_A_TABLE = 50


def judge_scale(excerpt: Block, *, methylation: bool = False) -> str:
    """One of ``settings.SCALES``. ``methylation`` says that the features are CpG sites."""
    values = _nonzero_values(excerpt)
    if not values.size:
        return "counts"
    lowest, highest = values.min(), values.max()
    low, middle, high, top = np.quantile(np.abs(values), [0.01, 0.5, 0.99, 0.999])
    if methylation and lowest > -0.1 and highest <= 100 and (highest < 1.1 or high > 50):
        return "beta"
    if lowest < 0:
        if _is_z_scored(excerpt):
            return "scaled"
    elif _are_counts(values):
        return "counts"
    elif highest <= 1:
        return "linear" if _sums_to(excerpt, 1) or _zero_share(excerpt) > 0.6 else "beta"
    elif 0.8 < middle < 1.25 and high - middle > 2 * (middle - low) and _zero_share(excerpt) < 0.01:
        return "linear"  # Unlogged ratios: they lie around 1, and stretch upwards.
    if _SURELY_LOG < top <= _SURELY_UNLOGGED:
        # Ct values and log intensities of proteins lie high but close together.
        return "log" if middle > top / 4 or (values < 0).mean() > 0.3 else "linear"
    return "log" if top <= _SURELY_LOG else "linear"


def are_cells(excerpt: Block, samples: int) -> bool:
    """Whether the samples are single cells: each detects a small part of what all of them do."""
    detected = excerpt != 0
    per_sample = np.asarray(detected.sum(axis=1)).ravel()
    if np.median(per_sample) > _MOST_GENES_IN_A_CELL:
        return False
    share = per_sample.mean() / max(np.count_nonzero(detected.sum(axis=0)), 1)
    if isinstance(excerpt, np.ndarray):
        return samples >= _FEWEST_CELLS_IN_A_TABLE and share < 0.5
    # Sparse storage is itself a sign of cells.
    return share < (0.9 if samples >= 4 * _FEWEST_CELLS_IN_A_TABLE else 0.7)


def extent(excerpt: Block) -> tuple[float, float]:
    """The part of the non-zero values that is below zero, and about the highest value."""
    values = _nonzero_values(excerpt)
    return np.count_nonzero(values < 0) / max(values.size, 1), float(values.max(initial=0))


def _stored(block: Block) -> np.ndarray:
    return block if isinstance(block, np.ndarray) else block.data


def _zero_share(block: Block) -> float:
    return 1 - np.count_nonzero(_stored(block)) / max(block.shape[0] * block.shape[1], 1)


def _nonzero_values(block: Block) -> np.ndarray:
    if isinstance(block, np.ndarray):
        # Whole features, so that the order of the samples cannot matter.
        values = block[:, :: max(block.size // _VALUES_JUDGED, 1)].ravel()
    else:
        values = block.data[:: max(block.nnz // _VALUES_JUDGED, 1)]
    return values[np.isfinite(values) & (values != 0)]


def _are_counts(values: np.ndarray) -> bool:
    """Whole numbers, or the estimates of salmon and RSEM, among which small ones often are."""
    whole = values == np.rint(values)
    if whole.all():
        return True
    small = values < 100
    return bool(values.min() <= 1 and values.max() > 100 and whole[small].mean() > 0.3)


def _sums_to(block: Block, total: float) -> bool:
    sums = np.nansum(block, axis=1) if isinstance(block, np.ndarray) else block.sum(axis=1)
    return bool(np.median(np.asarray(sums)) <= total * 1.01 and block.shape[1] > 20)


def _is_z_scored(block: Block) -> bool:
    columns = dense(block[:, :: max(block.shape[1] // 200, 1)])
    columns = columns[:, np.isfinite(columns).all(axis=0)].astype(np.float64)
    if not columns.size:
        return False
    centred = np.abs(columns.mean(axis=0)) < 0.15
    return bool((centred & (np.abs(columns.std(axis=0) - 0.95) < 0.2)).mean() > 0.7)
