import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from dataome.cli.main import invoke

ROOT = Path(__file__).resolve().parents[1]

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def test_data():
    return ROOT / "test-data"


@pytest.fixture(scope="session")
def shared():
    """The folder of real data beside the checkout, which is not ours to redistribute."""
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the real data in ../shared")
    return folder


@pytest.fixture(scope="session")
def program():
    """Find a program. A missing one skips the test, or fails it where all must be present."""

    def find(name):
        if found := shutil.which(name):
            return found
        give_up = pytest.fail if os.environ.get("DATAOME_REQUIRE_PROGRAMS") else pytest.skip
        return give_up(f"needs {name}")

    return find


@dataclass
class Command:
    """The command line, run in this process."""

    capture: pytest.CaptureFixture

    def __call__(self, *arguments):
        """Expect success, and return what was printed."""
        status = invoke([str(argument) for argument in arguments])
        printed = self.capture.readouterr()
        assert status == 0, printed.err
        return printed.out + printed.err

    def fails(self, *arguments):
        """Expect exit code 2 and one line of error, and return that line."""
        status = invoke([str(argument) for argument in arguments])
        lines = self.capture.readouterr().err.splitlines()
        assert status == 2
        assert [line for line in lines if line.startswith("dataome: error: ")] == lines[-1:] != []
        return lines[-1]


@pytest.fixture
def cli(capsys):
    return Command(capsys)
