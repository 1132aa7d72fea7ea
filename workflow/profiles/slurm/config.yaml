# Runs each job through sbatch, with no need of Slurm's accounting. sbatch reads the partition and
# the account from SBATCH_PARTITION and SBATCH_ACCOUNT.
executor: cluster-generic
jobs: 100
latency-wait: 60 # Seconds for a file to show on the other nodes.

cluster-generic-submit-cmd: >-
  sbatch --parsable --no-requeue --job-name=prostrad-{rule} --output={log}.slurm-%j
  --nodes=1 --cpus-per-task={threads} --mem={resources.mem_mb} --time={resources.runtime}
cluster-generic-cancel-cmd: scancel

# A killed job cannot report its end, so Slurm is asked. One that Slurm has forgotten is run again,
# and a controller that does not answer is asked again. This is no script of its own, because
# Snakemake would not quote its path; it must stay under 256 characters, as it is tried as a name.
cluster-generic-status-cmd: |-
  state() {
  case $(squeue -h -t all -o %T -j "${1%;*}" 2>&1) in
  COMPLETED) echo success ;;
  *FAIL* | CANCELLED | DEADLINE | OUT_OF_* | PREEMPTED | TIMEOUT | *Invalid?job*) echo failed ;;
  *) echo running ;;
  esac
  }; state
