rule summarise:
    input:
        stamp("summarise"),
        rules.sample.output,
        rules.verify.output,
        sobol_indices,
    output:
        summary="results/{study}/summary.json",
        page="results/{study}/report.html",
        section="results/{study}/.section.html",
        figures=report(
            directory("results/{study}/figures"),
            patterns=["{name}.png"],
            caption="../report/figure.rst",
            category="{study}",
            labels={"figure": "{name}"},
        ),
    log:
        "results/{study}/logs/summarise.log",
    conda:
        ENVIRONMENT
    script:
        "../../scripts/summarise.py"


rule report:
    localrule: True
    input:
        REPORT_STAMP,
        sections=expand(rules.summarise.output.section, study=STUDIES),
    output:
        "results/report.html",
    log:
        "results/logs/report.log",
    conda:
        ENVIRONMENT
    script:
        "../../scripts/report.py"
