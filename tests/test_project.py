import re
import subprocess
import sys

import pytest

from polytopic.simulate import simulate_lda


def test_the_library_needs_none_of_the_workflows_packages():
    script = (
        "import sys, polytopic, polytopic.corpus, polytopic.metrics, polytopic.simulate\n"
        "[getattr(polytopic, name) for name in polytopic.__all__]\n"
        "print(*sys.modules)"
    )
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "polytopic.topics.cosac" in imported
    assert not {"polytopic.experiments", "snakemake", "tomotopy", "matplotlib"} & set(imported)


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_the_examples_run(root, page, tmp_path, monkeypatch):
    counts = simulate_lda(600, n_words=300, n_topics=4, length=100, random_state=0).counts.toarray()
    names = {"texts": [" ".join(f"w{word} " * count for word, count in enumerate(row)) for row in counts]}
    examples = re.findall(r"```python\n(.*?)```", (root / page).read_text(encoding="utf-8"), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    exec("\n".join(examples), names)
    assert names["shares"].sum(axis=1) == pytest.approx(1)
