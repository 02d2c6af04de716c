# snakemake --profile profiles/cluster [target]. It stands in for a scheduler; profiles/slurm is the real thing.
executor: cluster-generic
cluster-generic-submit-cmd: profiles/cluster/submit-local.sh
cluster-generic-status-cmd: profiles/cluster/status-local.sh
# One job at a time keeps timed jobs alone on this machine. A scheduler that gives them a node can run many.
jobs: 1
cores: 2
latency-wait: 60
