import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from scipy import sparse

from polytopic.cli import main


def test_the_library_needs_none_of_the_workflows_packages():
    script = (
        "import sys, polytopic, polytopic.corpus, polytopic.metrics, polytopic.simulate\n"
        "[getattr(polytopic, name) for name in polytopic.__all__]\n"
        "print(*sys.modules)"
    )
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "polytopic.topics.cosac" in imported
    assert not {"polytopic.experiments", "snakemake", "tomotopy", "matplotlib", "ot"} & set(imported)


@pytest.fixture
def blocks(root, tmp_path, monkeypatch):
    """A page's examples in one language, to be run in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda page, kind: re.findall(rf"```{kind}\n(.*?)```", (root / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_the_python_examples_run(blocks, page, write):
    frame, later = write(60, year=2020, party=["a", "b"] * 30), write(60, seed=1, year=2021, party="a")
    exec("\n".join(blocks(page, "python")), names := {"texts": frame.text, "frame": frame, "later_frame": later})
    assert len(names["found"].topics) == 3
    assert Path("report.html").exists()


def test_the_dask_example_runs(blocks, small):
    (example,) = blocks("docs/clusters.md", "python")
    for number, name in enumerate(re.findall(r"[\w-]+\.npz", example)):
        sparse.save_npz(name, small.counts[number::4])
    local = "processes=False, dashboard_address=None, host='127.0.0.1', protocol='tcp://'"
    exec(example.replace('"tcp://SCHEDULER:8786"', local), names := {})
    assert names["model"].periods_.tolist() == [2022, 2023]


def test_the_commands_in_the_manual_run(blocks, write, rng):
    for seed, name in enumerate(["speeches", "later", "new"]):
        write(60, seed=seed, year=2020 + seed, party="a").to_csv(f"{name}.csv", index=False)
    Path("letters/ann").mkdir(parents=True)
    for number, text in enumerate(write(60).text):
        Path(f"letters/ann/{1900 + number}-05-02.txt").write_text(text)
    Path("docword.txt").write_text("9\n3\n9\n" + "".join(f"{n + 1} {n % 3 + 1} 5\n" for n in range(9)))
    Path("vocab.txt").write_text("one\ntwo\nthree\n")
    pd.DataFrame(rng.random((40, 3)), columns=["price", "rain", "sales"]).to_csv("sales.csv", index=False)
    pd.DataFrame(rng.random((40, 8)), list("MF") * 20).to_csv("abalone.data", header=False)
    lines = "".join(blocks("README.md", "sh") + blocks("docs/command-line.md", "sh")).splitlines()
    commands = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("polytopic ")]
    assert [main(command) for command in commands] == [0] * 10


def test_every_link_in_the_manual_leads_somewhere(root):
    for page in [root / "README.md", *root.glob("docs/*.md")]:
        for link, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / link if link else page
            assert target.exists(), f"{page.name}: {link}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
                assert anchor in [heading.lower().replace(" ", "-") for heading in headings], f"{page.name}: {anchor}"
