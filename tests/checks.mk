# make test, make sanitize and make lint.
CODE = $(shell find base nn fst pipeline tests -name '*.[ch]' -o -name '*.cc')
SCRIPTS = $(shell grep -rlIE '^\#!.*\b(sh|bash|bats)$$' .ci packaging models tests) $(wildcard tests/cli/*.bash)
PYTHON = $(shell find models tests -name '*.py')
EXAMPLES := $(patsubst %.c,$(BUILD)/%.run,$(wildcard nn/examples/*.c))
# The slow ones go first, so that the cores end together.
SUITES ?= $(wildcard tests/cli/*.bats tests/cli/*.test.mjs) $(UNIT_TESTS)
SANITIZERS := -O2 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all

# A quarter of the paths that the analyzer would follow in a function keeps CI short.
TIDY_OPTIONS := -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=55000

.PHONY: test test-programs run-tests sanitize lint lint-all lint-format lint-scripts screenshot

test:
	@packaging/install-packages build test
	@$(MAKE) -s $(IN_PARALLEL) test-programs library
	@$(MAKE) -s run-tests

test-programs: all $(UNIT_TESTS) $(EXAMPLES)

run-tests:
	@BUILD=$(abspath $(BUILD)) JOBS=$(JOBS) tests/run $(SUITES)

# The installed library and the browser gain nothing from this build. OpenFst's templates would take
# minutes to compile under UBSan.
sanitize: SANITIZED = BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZERS)' CXXFLAGS='-O1 -fsanitize=address'
sanitize:
	@$(MAKE) -s $(IN_PARALLEL) $(SANITIZED) test-programs
	@$(MAKE) -s $(SANITIZED) run-tests \
	  SUITES='$(filter-out %/install.bats,$(wildcard tests/cli/*.bats)) $$(UNIT_TESTS)'

# Under UBSan the kernels would take a quarter of the tests' time. ASan still watches them.
$(BUILD)/nn/product_avx%.c.o: override CFLAGS += -fno-sanitize=undefined

lint:
	@packaging/install-packages build lint
	@$(MAKE) -k $(IN_PARALLEL) lint-all

lint-all: lint-format lint-scripts $(addprefix tidy/,$(filter-out %.h,$(CODE)))

lint-format:
	@clang-format-22 --dry-run --Werror $(CODE)

node_modules: package-lock.json
	@npm ci --silent --ignore-scripts --no-audit --no-fund
	@touch $@

lint-scripts: node_modules
	@shellcheck --external-sources $(SCRIPTS)
	@node_modules/.bin/eslint pipeline tests
	@$(if $(PYTHON),flake8 --max-line-length 100 $(PYTHON) && mypy --strict --cache-dir $(BUILD)/mypy $(PYTHON))

# For one file: make tidy/base/arena.c
tidy/%.c:
	@clang-tidy-22 --quiet $*.c -- $(C_OPTIONS) -I pipeline $(TIDY_OPTIONS)

# OpenFst's unused templates do not compile, so they are not parsed.
tidy/%.cc:
	@clang-tidy-22 --quiet $*.cc -- $(CXX_OPTIONS) -fdelayed-template-parsing $(TIDY_OPTIONS)

screenshot: all
	BUILD=$(abspath $(BUILD)) node tests/cli/screenshot.mjs docs/review.png
