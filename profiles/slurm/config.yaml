# snakemake --profile profiles/slurm
# Every job takes one thread.
# Short jobs (reading, tables, figures, the report) are local rules, and stay on the submit host.
executor: slurm
jobs: 50
local-cores: 2
retries: 2
latency-wait: 30

default-resources:
  # slurm_account: your-account
  # slurm_partition: your-partition
  mem_mb: 1500 * attempt
  runtime: 20 * attempt # minutes

set-resources:
  tune: {runtime: 60 * attempt}
  fit_tuned: {runtime: 120 * attempt} # long only with nested tuning
  recommend: {mem_mb: 2000 * attempt}
  trial_baselines: {runtime: 60 * attempt}
