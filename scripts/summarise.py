"""Write a study's summary, figures and page."""

from railwear.pipeline.stages import write_summary
from railwear.report.study_page import write_study_page
from railwear.tasks.jobs import job

with job(snakemake) as study:
    write_summary(study)
    write_study_page(study)
