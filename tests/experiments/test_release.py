import subprocess

import pytest

from experiments.benchmarks.release import TODAY, unpacked

WHERE = "import json, sys, polytopic; print('noise'); print(json.dumps([polytopic.__file__, sys.argv[1:]]))"


def test_a_commit_runs_from_its_own_folder():
    if subprocess.run(["git", "rev-parse", "HEAD"], cwd=TODAY.source, capture_output=True).returncode:
        pytest.skip("The package is not in a clone.")
    with unpacked("HEAD") as version:
        assert version.run_python(WHERE, 3) == [str(version.source / "polytopic" / "__init__.py"), ["3"]]
    assert not version.source.exists()


def test_a_missing_commit_is_named():
    with pytest.raises(ValueError, match="commit 0000abc, which git cannot find"), unpacked("0000abc"):
        pass
