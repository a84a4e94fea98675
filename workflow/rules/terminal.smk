"""What a run shows. Jobs tell their own progress, so Snakemake's account of each goes to its log file only.

Snakemake's `quiet` setting does not serve: it also hides failed jobs and empties a dry run and the log file.
"""

import logging

from snakemake_interface_logger_plugins.common import LogEvent

CHATTER_EVENTS = (LogEvent.JOB_INFO, LogEvent.JOB_STARTED, LogEvent.JOB_FINISHED, LogEvent.PROGRESS)
CHATTER_TEXTS = ("Select jobs to execute", "Touching output file", "Activating conda environment")
JOINT_PAGE = Path("results/report.html")


def worth_showing(record):
    return getattr(record, "event", None) not in CHATTER_EVENTS and not str(record.msg).startswith(CHATTER_TEXTS)


def page_times():
    pages = [JOINT_PAGE, *(Path(f"results/{name}/report.html") for name in STUDIES)]
    return {page: page.stat().st_mtime_ns for page in pages if page.exists()}


PAGE_TIMES_BEFORE = page_times()


onstart:
    report_keys = {name: keys["summarise"] for name, keys in KEYS.items()}
    results_folder.mark_old_reports(RESULTS, report_keys, same_studies=Path(REPORT_STAMP).exists())
    if not logger.isEnabledFor(logging.DEBUG):  # as with --verbose
        for handler in logger.handlers:
            if not isinstance(handler, logging.FileHandler):
                handler.addFilter(worth_showing)


onsuccess:
    written = [page for page, time in page_times().items() if time != PAGE_TIMES_BEFORE.get(page)]
    for page in [JOINT_PAGE] if JOINT_PAGE in written else written:
        print(f"The report is {page.absolute()}", file=sys.stderr)
