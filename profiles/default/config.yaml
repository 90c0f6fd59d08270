# Snakemake applies this to every run of the workflow.
keep-going: true # a failed model does not stop the others
rerun-incomplete: true # a killed run resumes
nolock: true # rules/common.smk holds a lock that cannot outlive its run
show-failed-logs: true # problems with a file reach the terminal
scheduler: greedy # every job takes one core, so there is nothing to optimise
