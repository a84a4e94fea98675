"""List a study's designs."""

from railwear.pipeline.stages import write_samples
from railwear.tasks.jobs import job

with job(snakemake) as study:
    write_samples(study)
