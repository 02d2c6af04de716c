import subprocess
import sys


def test_the_library_needs_none_of_the_workflows_packages():
    script = (
        "import sys, polytopic, polytopic.corpus, polytopic.metrics, polytopic.simulate\n"
        "[getattr(polytopic, name) for name in polytopic.__all__]\n"
        "print(*sys.modules)"
    )
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "polytopic.topics.cosac" in imported
    assert not {"snakemake", "tomotopy", "matplotlib", "ot"} & set(imported)
