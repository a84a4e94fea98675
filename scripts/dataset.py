"""Collect the samples into one table."""

from railwear.pipeline.stages import write_dataset
from railwear.tasks.jobs import job

with job(snakemake) as study:
    write_dataset(study)
