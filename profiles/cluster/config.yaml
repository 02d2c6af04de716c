# snakemake --profile profiles/cluster [target]. docs/clusters.md shows how to point it at Slurm.
executor: cluster-generic
cluster-generic-submit-cmd: profiles/cluster/submit-local.sh
# One job at a time keeps timed jobs alone on this machine. A scheduler that gives them a node can run many.
jobs: 1
cores: 2
latency-wait: 60
