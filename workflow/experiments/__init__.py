"""The talk's experiments, run by the Snakemake workflow. They are not installed with the library."""
