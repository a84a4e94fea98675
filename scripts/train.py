"""Choose, score and store the surrogates."""

from railwear.pipeline.stages import write_surrogates
from railwear.tasks.jobs import job

with job(snakemake) as study:
    write_surrogates(study)
