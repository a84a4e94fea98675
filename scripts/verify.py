"""Simulate the optimum, refit and repeat; then export it."""

from railwear.pipeline.stages import write_optimum
from railwear.studies.kinds import conclusion
from railwear.tasks.jobs import job

with job(snakemake) as study:
    write_optimum(study, conclusion(study.settings.kind))
