# snakemake --workflow-profile workflow/profiles/slurm
# docs/cluster.md gives the measurements behind these figures. Times are in minutes. Each retry gets more time and memory.
executor: slurm
jobs: 100
local-cores: 1
retries: 3  # a retried job repeats no finished sample
latency-wait: 60
keep-going: true
rerun-incomplete: true
rerun-triggers: [mtime, input]
scheduler: greedy

default-resources:
  mem_mb: 2 * 250 + 600 * attempt  # Snakemake's own two processes of 236 MB, and a job of up to 500 MB
  runtime: 20 * attempt
  # slurm_account: my_account
  # slurm_partition: my_partition
set-resources:
  simulate:
    runtime: attempt * min(10 + int(wildcards.stop) - int(wildcards.first), 240)
  optimise:
    runtime: 60 * attempt
  verify:
    runtime: 120 * attempt
set-threads:
  verify: 1
  optimise: 1
