"""Simulate one batch of a study's samples."""

from railwear.pipeline.sampling import simulate_batch
from railwear.tasks.jobs import job

with job(snakemake) as study:
    simulate_batch(study, int(snakemake.wildcards.first), int(snakemake.wildcards.stop))
