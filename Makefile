PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
SNAKEMAKE := $(BIN)/snakemake --cores all

.PHONY: all paper test test-cluster lint validate bench

all: $(READY)
	$(SNAKEMAKE)

paper: $(READY)
	$(SNAKEMAKE) --configfile config/paper.yaml

# A file's tests stay together and in order, since some share a project.
test: $(READY)
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile

# As root on Debian. Slurm runs in a network namespace of its own, which has only loopback.
test-cluster: $(READY)
	test -x /usr/sbin/slurmctld -a -x /usr/sbin/slurmd || { apt-get update && DEBIAN_FRONTEND=noninteractive \
		apt-get install --yes --no-install-recommends slurmctld slurmd slurm-client munge iproute2; }
	unshare --net $(BIN)/pytest tests/workflow/check_cluster.py

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakemake --lint

validate: $(READY)
	$(BIN)/python -m railwear.validation

bench: $(READY)
	$(BIN)/python -m benchmarks $(BENCH_ARGS)

$(READY): envs/requirements.txt envs/ifc.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "railwear needs Python 3.11 or later: make PYTHON=...")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement envs/requirements.txt
	@$(BIN)/python -m pip install --quiet --only-binary :all: --requirement envs/ifc.txt \
		|| echo "The optional ifcopenshell was not installed. Everything works except reading IFC files."
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	@touch $@
