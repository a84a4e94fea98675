"""Find the inputs that matter."""

from railwear.pipeline.stages import write_screening
from railwear.tasks.jobs import job

with job(snakemake) as study:
    write_screening(study)
