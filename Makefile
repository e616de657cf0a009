# make            builds build/checkread
# make run        installs missing Debian packages, builds, and reads the samples
# make test       the same for the tests; also: lint, sanitize, accuracy, bench
# make library    builds libcheckread; also: install, uninstall, deb (packaging/install.mk)
#
# Sources are found by wildcard, and reach every program through one static archive, so a program
# links only what it uses.
BUILD ?= build
CFLAGS ?= -O3 -g
CXXFLAGS ?= -O2
JOBS ?= $(shell nproc)
PACKAGES := libpng libtiff-4 libjpeg freetype2 jansson zlib libutf8proc libexif expat libwebp
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wformat=2 -Wundef -Wvla -Wcast-qual -Werror
C_WARNINGS := $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wfloat-conversion
INCLUDES := -iquote . -D_GNU_SOURCE $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES) 2>/dev/null))
C_OPTIONS := -std=c23 -fPIC -fno-semantic-interposition -fno-math-errno -fno-trapping-math -ffp-contract=fast -fopenmp-simd -pthread $(INCLUDES)
# See base/blas_settings.c.
BLAS := -Wl,--wrap=getenv,--undefined=__wrap_getenv -l:libopenblas.a
LIBS := $(BLAS) -Wl,--as-needed $(shell pkg-config --libs $(PACKAGES) 2>/dev/null) -lcsv -lfst -lstdc++ -lm -pthread
# Debian's OpenFst uses members of std::allocator that C++20 removed.
CXX_OPTIONS := -std=c++17 -fPIC -iquote .

SOURCES := $(wildcard base/*.c nn/*.c fst/*.c fst/*.cc pipeline/*/*.c pipeline/synth/*/*.c)
OBJECTS := $(SOURCES:%=$(BUILD)/%.o)
MAIN := $(BUILD)/pipeline/cli/main.c.o
ARCHIVE := $(BUILD)/internal.a
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/*_test.c))
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)
MAKE_ARCHIVE = @rm -f $@ && $(AR) qcsTP $@ $(abspath $^)
# A make of its own sees the packages that were just installed.
IN_PARALLEL = --no-print-directory $(if $(findstring jobserver,$(MAKEFLAGS)),,-j$(JOBS))

.PHONY: all run clean have-tools
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/checkread

run:
	@packaging/install-packages build
	@$(MAKE) -s $(IN_PARALLEL) all
	$(BUILD)/checkread samples

have-tools:
	@[ "$$($(CC) -dumpversion | cut -d. -f1)" -ge 16 ] || { echo "checkread needs GCC 16 or later as $(CC)."; false; }
	@pkg-config --exists --print-errors $(PACKAGES) || \
	  { echo "Libraries are missing: 'make run' installs those in packaging/debian-packages."; false; }

$(BUILD)/checkread: $(MAIN) $(ARCHIVE)
	$(LINK)

$(ARCHIVE): $(filter-out $(MAIN),$(OBJECTS))
	$(MAKE_ARCHIVE)

$(BUILD)/tests/%_test: $(BUILD)/tests/unit/%_test.c.o $(ARCHIVE)
	$(LINK) $(shell pkg-config --libs check)

# Any other one-file program: `make build/nn/examples/classify.run` from nn/examples/classify.c.
$(BUILD)/%.run: $(BUILD)/%.c.o $(ARCHIVE)
	$(LINK)

$(BUILD)/%.c.o: %.c | have-tools
	@mkdir -p $(@D)
	$(CC) $(C_OPTIONS) $(C_WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# OpenFst's headers have mistakes in templates that nothing uses, which GCC would reject.
$(BUILD)/%.cc.o: %.cc | have-tools
	@mkdir -p $(@D)
	$(CXX) $(CXX_OPTIONS) -fno-gnu-unique $(WARNINGS) -Wno-template-body $(CPPFLAGS) $(CXXFLAGS) -MMD -MP -c -o $@ $<

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d) $(wildcard $(BUILD)/nn/examples/*.d $(BUILD)/tests/*/*.d)
include packaging/install.mk tests/checks.mk
include models/train.mk tests/accuracy/accuracy.mk tests/benchmarks/bench.mk
