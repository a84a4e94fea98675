"""Search the surrogates."""

from railwear.pipeline.stages import write_search
from railwear.tasks.jobs import job

with job(snakemake) as study:
    write_search(study)
