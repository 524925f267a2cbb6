"""Imported when Python starts in an image, to give any user the caches that the build filled.

Numba and Matplotlib refuse a cache that they cannot write to, as all of an image is under
Apptainer. So each process gets a temporary folder of links to the image's files.
"""

import atexit
import os
import platform
import shutil
import tempfile
from pathlib import Path

FILLED = Path(__file__).with_name("caches")


def common_processor() -> str | None:
    """A target that most machines share: Numba reuses a kernel only on the same target."""
    if platform.machine() != "x86_64":
        return "generic"
    with Path("/proc/cpuinfo").open() as lines:
        flags = next((line.split() for line in lines if line.startswith("flags")), [])
    return "x86-64-v3" if {"avx2", "bmi2", "f16c", "fma", "movbe"} <= set(flags) else None


private = Path(tempfile.mkdtemp(prefix="dataome-caches-"))
atexit.register(shutil.rmtree, private, ignore_errors=True)
for cached in FILLED.glob("**/*"):
    link = private / cached.relative_to(FILLED)
    if cached.is_dir():
        link.mkdir()
    else:
        link.symlink_to(cached)
os.environ.update(NUMBA_CACHE_DIR=str(private / "numba"), MPLCONFIGDIR=str(private / "matplotlib"))
if processor := common_processor():
    os.environ.update(NUMBA_CPU_NAME=processor, NUMBA_CPU_FEATURES="")
