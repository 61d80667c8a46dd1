# make            build/psdlab
# make reproduce  run the papers' experiments into results/
# make data       download the large data sets
# make test       unit and end-to-end tests, plain and under ASan and UBSan
# make test-controls  that no shipped claim is reproduced under its control; it takes minutes
# make verdicts   record a full run's verdicts in configs/verdicts.csv and the docs
# make test-slurm the cluster commands, on a private one-node Slurm
# make lint       formatting and static checks
# make bench      speed beside the peers; JOBS_WANTED="kmeans lmnn" picks jobs, PYTHON= the Python
# make fuzz       libFuzzer on each parser, for FUZZ_SECONDS (600)
# make install    into PREFIX (/usr/local), under DESTDIR; make uninstall undoes it
# make dist       a tarball of the source, in build/
#
# Each of these first installs the packages that it lacks (scripts/deps.sh), so the work itself
# is in build.mk, which is read only once they are there.

PREFIX ?= /usr/local
export PREFIX DESTDIR
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
BUILD = $(MAKE) --no-print-directory -f build.mk $(if $(findstring -j,$(MAKEFLAGS)),,-j$(JOBS))

.NOTPARALLEL:
.PHONY: fuzz install uninstall dist all reproduce data test test-controls verdicts test-slurm lint format bench clean

all:
	@scripts/deps.sh build
	@+$(BUILD) program

reproduce: all
	build/psdlab reproduce

data: all
	build/psdlab data

test:
	@scripts/deps.sh build test
	@+$(BUILD) program libraries unit-tests bench-programs
	@+$(BUILD) program unit-tests SANITIZE=1
	@scripts/run_tests.sh

test-controls: all
	build/psdlab reproduce --db build/controls/results.db >/dev/null
	build/psdlab claims --controls --strict --db build/controls/results.db

verdicts: all
	build/psdlab reproduce --db build/verdicts/results.db >/dev/null
	build/psdlab claims --record configs/verdicts.csv --db build/verdicts/results.db
	scripts/verdict_tables.py

test-slurm:
	@scripts/deps.sh build test slurm
	@+$(BUILD) program
	@$$(command -v pytest-3 || echo pytest) -q tests/e2e/on_slurm.py

lint format:
	@scripts/deps.sh build test lint
	@+$(BUILD) $@

bench:
	@scripts/deps.sh build bench
	@+$(BUILD) program bench-programs
	@scripts/bench/run.sh $(JOBS_WANTED)

fuzz:
	@scripts/deps.sh build fuzz
	@+$(BUILD) build/fuzz/fuzzer FUZZ=1
	@scripts/fuzz.sh

install:
	@scripts/deps.sh build
	@+$(BUILD) program libraries
	@scripts/install.sh install

uninstall dist:
	@scripts/install.sh $@

clean:
	rm -rf build
