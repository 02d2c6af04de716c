"""Move topics up the likelihood of Latent Dirichlet Allocation: kernels and plain functions on arrays."""
