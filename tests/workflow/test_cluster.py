import os
import subprocess
import time

import psutil
import pytest

SMOKE = "--config", "scale=smoke", "--seconds-between-status-checks", "1"


def on_path(folder, monkeypatch, **scripts):
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture(scope="module")
def run(new_checkout):
    (run,) = (path for path in new_checkout().planned("streaming", *SMOKE) if "/runs/streaming-beta_process" in path)
    return run


def test_the_cluster_profile_runs_jobs_through_its_submit_script(new_checkout, run):
    checkout = new_checkout()
    assert "external jobid" in checkout.run(run, "--profile", "profiles/cluster", *SMOKE)
    assert list(checkout.files("results/smoke/runs/*")) == [run]


def test_a_job_that_slurm_kills_ends_the_run(new_checkout, run, tmp_path, monkeypatch):
    on_path(tmp_path, monkeypatch, sbatch="echo 7", squeue="echo TIMEOUT", scancel="")
    with new_checkout().killed_after(run, "--profile", "profiles/slurm", *SMOKE) as process:
        assert process.wait(timeout=120) == 1


def test_a_local_job_that_is_killed_has_failed(root, tmp_path):
    def call(script, argument):
        command = [root / "profiles/cluster" / script, argument]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout.strip()

    (tmp_path / "job.sh").write_text("exec sleep 60\n")
    job = psutil.Process(int(call("submit-local.sh", "job.sh")))
    assert call("status-local.sh", str(job.pid)) == "running"
    job.suspend()
    for member in [*job.children(recursive=True), job]:
        member.kill()
    time.sleep(0.2)
    assert call("status-local.sh", str(job.pid)) == "failed"


FORGOTTEN = "echo 'slurm_load_jobs error: Invalid job id specified' >&2; exit 1"


@pytest.mark.parametrize(
    ("squeue", "sacct", "status"),
    [
        ("echo PENDING", "", "running"),
        ("echo COMPLETING", "", "running"),
        ("echo COMPLETED", "exit 1", "success"),
        ("echo OUT_OF_MEMORY", "", "failed"),
        (FORGOTTEN, "echo COMPLETED", "success"),
        (FORGOTTEN, "echo CANCELLED by 0", "failed"),
        (FORGOTTEN, "exit 1", "failed"),
        ("echo 'slurm_load_jobs error: Socket timed out' >&2; exit 1", "", "running"),
    ],
)
def test_slurms_states(root, tmp_path, monkeypatch, squeue, sacct, status):
    on_path(tmp_path, monkeypatch, squeue=squeue, sacct=sacct)
    assert subprocess.check_output([root / "profiles/slurm/status.sh", "7;cluster"], text=True) == f"{status}\n"
