"""How work runs: threads and Dask, compiled kernels, temporary files, and imports on first use."""
