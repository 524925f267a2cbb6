import os
import subprocess

import pytest
from platforms.pipeline import Pipeline


@pytest.fixture(scope="session")
def nextflow(program, root, tmp_path_factory):
    """Makes a launch folder for the pipeline."""
    executable = program("nextflow")
    return lambda: Pipeline(executable, root, tmp_path_factory.mktemp("launch"))


@pytest.fixture(scope="session")
def engine(program):
    """Docker's client, where an engine answers it."""
    client = program(os.environ.get("DATAOME_ENGINE", "docker"))
    if subprocess.run([client, "info"], capture_output=True).returncode:
        program("a running Docker engine")
    return client
