"""Simulate one batch of a study's samples."""

from railwear.tasks.jobs import job

with job(snakemake) as study:
    study.simulate_batch(int(snakemake.wildcards.first), int(snakemake.wildcards.stop))
