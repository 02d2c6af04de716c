# snakemake --profile profiles/slurm [target]. docs/clusters.md explains it.
executor: cluster-generic
cluster-generic-submit-cmd: sbatch --parsable --exclusive --cpus-per-task={threads} --mem=8G --time=90
cluster-generic-status-cmd: profiles/slurm/status.sh
cluster-generic-cancel-cmd: scancel
jobs: 50
cores: 2 # The threads of a timed job.
latency-wait: 60
