"""The product XᵀXV of a sparse block in one pass, without making the block dense."""

import numba
import numpy as np


@numba.njit(cache=True, nogil=True, fastmath=True)
def centred_gram_product(
    data: np.ndarray,
    indices: np.ndarray,
    pointers: np.ndarray,
    vectors: np.ndarray,
    centre: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """With T = XV − ``centre`` for a CSR matrix X: XᵀT, and the column sums of T."""
    width = vectors.shape[1]
    product, sums = np.zeros_like(vectors), np.zeros(width)
    scores = np.empty(width, np.float32)
    for row in range(len(pointers) - 1):
        for j in range(width):
            scores[j] = -centre[j]
        for entry in range(pointers[row], pointers[row + 1]):
            value, source = data[entry], vectors[indices[entry]]
            for j in range(width):
                scores[j] += value * source[j]
        for entry in range(pointers[row], pointers[row + 1]):
            value, target = data[entry], product[indices[entry]]
            for j in range(width):
                target[j] += value * scores[j]
        for j in range(width):
            sums[j] += scores[j]
    return product, sums
