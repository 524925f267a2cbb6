import runpy
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

from dataome import Dataset


@pytest.fixture(scope="session")
def modular():
    """Make datasets in which gene g belongs to module g mod 20."""

    def make(name, samples=60, genes=range(300), *, density=1.0, strength=1.0):
        random = np.random.default_rng(list(name.encode()))
        genes = np.array(genes)
        values = strength * random.standard_normal((samples, 20))[:, genes % 20]
        values += random.standard_normal(values.shape)
        if density < 1:
            values = sparse.csr_matrix(values * (values > np.quantile(values, 1 - density)))
        return Dataset.from_values(name, values, features=[f"G{gene:04}" for gene in genes])

    return make


@pytest.fixture(scope="session")
def simulations(root):
    return SimpleNamespace(**runpy.run_path(str(root / "benchmarks/adc_simulations.py")))
