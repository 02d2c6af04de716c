import shutil

FULL = "--config", "scale=full"


def test_a_fresh_clone_redraws_the_committed_results_without_data(new_checkout, root):
    """After an edit that changes a result's code hash, this fails until that result has been rerun."""
    clone, committed = new_checkout(), root / "results/full"
    shutil.copytree(committed / "runs", clone.folder / "results/full/runs")
    stale = {path for path in clone.planned("all", "benchmarks", *FULL) if "/runs/" in path}
    assert not stale, "run `snakemake --cores all all benchmarks --config scale=full`"
    clone.run("figures", *FULL)
    assert not (clone.folder / "build/corpora").exists()
    drawn = clone.folder / "results/full"
    assert {path.name for path in drawn.glob("figures/*")} == {path.name for path in committed.glob("figures/*")}
    for table in drawn.glob("tables/*.md"):
        assert table.read_bytes() == (committed / "tables" / table.name).read_bytes()
    assert (clone.folder / "results/README.md").read_bytes() == (root / "results/README.md").read_bytes()
