import os
import subprocess

import pandas as pd
import pytest

pytestmark = pytest.mark.platform


def test_the_test_profile_completes_as_slurm_jobs(nextflow, program):
    # Only when asked: a cluster that happens to be there cannot see this test's folder.
    if not os.environ.get("DATAOME_TEST_SLURM"):
        program("the cluster of .ci/start-slurm")
    pipeline = nextflow()
    options = ["--published", "--draws", 20, "--remove", "platform", "--max_adc_pairs", 2]
    pipeline.run("-profile", "test,slurm", *options)

    last_job = pipeline.tasks()["native_id"].iloc[-1]
    known = subprocess.check_output([program("scontrol"), "show", "job", last_job], text=True)
    assert "JobName=nf-" in known
    assert len(pd.read_csv(pipeline.results / "pairs.tsv", sep="\t")) == 15 * 14 // 2
    assert len(list(pipeline.results.glob("adjusted/*.h5ad"))) == 15
    assert (pipeline.results / "report.html").exists()
