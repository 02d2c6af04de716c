#!/bin/sh
# Print running, success or failed for a Slurm job. Without this, Snakemake waits for ever for a job that Slurm kills.
job=${1%%;*} # On a federation, sbatch adds the cluster's name.

# squeue forgets a job minutes after its end, and sacct needs accounting and lags behind, so ask both.
queued=$(squeue --noheader --states=all --format=%T --jobs="$job" 2>&1)
case $queued in
"" | *"Invalid job id"*) state=$(sacct --noheader --allocations --parsable2 --format=State --jobs="$job" 2>/dev/null) ;;
*) state=$queued ;;
esac

case $state in
COMPLETED*) echo success ;;
"" | BOOT_FAIL* | CANCELLED* | DEADLINE* | FAILED* | NODE_FAIL* | OUT_OF_MEMORY* | PREEMPTED* | REVOKED* | TIMEOUT*) echo failed ;;
*) echo running ;; # Also while the controller does not answer.
esac
