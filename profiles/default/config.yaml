# Snakemake applies this to every run of the workflow.
keep-going: true # a failed model does not stop the others
rerun-incomplete: true # a killed run resumes
nolock: true # rules/running.smk holds a lock that cannot outlive its run
force-use-threads: true # a job's thread hands it to a worker that has its libraries loaded
show-failed-logs: true # problems with a file reach the terminal in Snakemake's own output too
prioritize: [first_look] # and all that it waits for
scheduler: greedy # every job takes one core, so there is nothing to optimise
