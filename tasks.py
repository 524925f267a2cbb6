"""Set up, try and test dataome with nothing but Python 3.11 or later.

python3 tasks.py demo [OPTIONS]    run all three methods on test-data/, into results/
python3 tasks.py test [OPTIONS]    run the tests; the options are pytest's
python3 tasks.py lint              run Ruff and mypy
python3 tasks.py generate          write the files that follow from the commands' options
python3 tasks.py pin [OPTIONS]     bring constraints.txt in line with pyproject.toml
python3 tasks.py setup             only make .venv, which every other task does when needed
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def call(*command: object) -> None:
    """Run a command in the checkout with .venv first on PATH, and stop if it fails."""
    path = os.pathsep.join([str(PROGRAMS), os.environ.get("PATH", os.defpath)])
    words = [str(word) for word in command]
    if status := subprocess.call(words, cwd=ROOT, env={**os.environ, "PATH": path}):
        sys.exit(status)


def module(*command: object) -> None:
    call(PROGRAMS / "python", "-m", *command)


def install(extras: str = "") -> None:
    """Install this checkout into .venv with the pinned versions, unless that is done already."""
    wanted = hashlib.sha256(os.fsencode(ROOT))
    for name in ("pyproject.toml", "constraints.txt"):
        wanted.update((ROOT / name).read_bytes())
    done = ENVIRONMENT / f"installed{extras}"
    if done.exists() and done.read_text() == wanted.hexdigest():
        return
    print(f"Installing dataome{extras} into {ENVIRONMENT}", file=sys.stderr, flush=True)
    if not any(PROGRAMS.glob("pip*")):
        call(sys.executable, "-m", "venv", ENVIRONMENT)
    module("pip", "install", "--quiet", "--no-compile", "-c", "constraints.txt", "-e", f".{extras}")
    done.write_text(wanted.hexdigest())


def setup() -> None:
    install("[test]")


def demo(*options: str) -> None:
    install()
    inputs = ["test-data/samplesheet.csv", "--gene-sets", "test-data/hallmark.gmt"]
    module("dataome", "run", *inputs, "-o", "results", "--methods", "cskl,adc,rex", *options)


def test(*options: str) -> None:
    setup()
    module("pytest", *options)


def lint() -> None:
    setup()
    module("ruff", "check")
    module("ruff", "format", "--check")
    module("mypy")


def generate() -> None:
    setup()
    module("scripts.generate")


def pin(*options: str) -> None:
    """Versions that are pinned already stay, unless the options say ``--upgrade``."""
    setup()
    scope = ["--extra=test", "--universal", "--python-version=3.11", "--fork-strategy=fewest"]
    plain = ["--no-header", "--no-annotate", "--quiet"]
    module(
        "uv", "pip", "compile", "pyproject.toml", "-o", "constraints.txt", *scope, *plain, *options
    )


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("dataome needs Python 3.11 or later; run this file with a newer one.")
    tasks = {task.__name__: task for task in (demo, test, lint, generate, pin, setup)}
    if len(sys.argv) < 2 or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    tasks[sys.argv[1]](*sys.argv[2:])
