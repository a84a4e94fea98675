"""Rank the causes by Sobol indices."""

from railwear.pipeline.stages import write_sensitivity
from railwear.tasks.jobs import job

with job(snakemake) as study:
    write_sensitivity(study)
