rule optimise:
    input:
        stamp("optimise"),
        rules.train.output,
    output:
        "results/{study}/search.json",
    log:
        "results/{study}/logs/optimise.log",
    threads: share_of_cores  # for the baseline's simulations
    conda:
        ENVIRONMENT
    script:
        "../../scripts/optimise.py"


rule verify:
    input:
        stamp("verify"),
        search_or_dataset,
    output:
        "results/{study}/optimum.json",
        "results/{study}/verification.csv",
        directory("results/{study}/optimum"),
    log:
        "results/{study}/logs/verify.log",
    threads: share_of_cores
    priority: 1  # it is the longest job of its study
    conda:
        ENVIRONMENT
    script:
        "../../scripts/verify.py"
