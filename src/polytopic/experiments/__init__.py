"""The talk's experiments, run by the Snakemake workflow. The library never imports this package."""
