"""What a signature keeps of each sample, so that another study's copy of it can be found."""

from dataclasses import dataclass

import h5py
import numpy as np

from dataome.io import store
from dataome.io.dataset import Dataset

MOST_SAMPLES = 2000


@dataclass(frozen=True, eq=False)
class Fingerprints:
    """The samples of one dataset."""

    samples: np.ndarray

    def write(self, group: h5py.Group) -> None:
        store.write_array(group, "samples", self.samples)

    @classmethod
    def read(cls, group: h5py.Group) -> "Fingerprints":
        return cls(store.read_array(group["samples"]))


def fingerprint(dataset: Dataset, z_scores: np.ndarray | None = None) -> Fingerprints:
    """Fingerprint a dataset's samples. ``z_scores`` saves reading its values again."""
    return Fingerprints(dataset.obs.index[:MOST_SAMPLES].to_numpy(object))
