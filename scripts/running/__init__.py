"""How Snakemake's jobs are run and shown. Nothing here can change a result."""
