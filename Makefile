BUILD ?= build
CFLAGS ?= -O3 -g
CXXFLAGS ?= -O2
PACKAGES := libpng libtiff-4 libjpeg openblas freetype2 jansson zlib libutf8proc libexif expat
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wformat=2 -Wundef -Wvla -Wcast-qual -Werror
C_WARNINGS := $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wfloat-conversion
INCLUDES = -iquote . -D_GNU_SOURCE $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
C_OPTIONS := -std=c17 -fPIC -fno-semantic-interposition -fno-math-errno -fno-trapping-math -ffp-contract=fast -fopenmp-simd -pthread $(INCLUDES)
LIBS := $(shell pkg-config --libs $(PACKAGES)) -lcsv -lfst -lstdc++ -lm -pthread

SOURCES := $(wildcard base/*.c nn/*.c fst/*.c fst/*.cc pipeline/*/*.c)
OBJECTS := $(patsubst %,$(BUILD)/%.o,$(SOURCES))

all: $(BUILD)/checkread

$(BUILD)/checkread: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/%.c.o: %.c
	@mkdir -p $(@D)
	$(CC) $(C_OPTIONS) $(C_WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/%.cc.o: %.cc
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -fPIC -iquote . $(WARNINGS) $(CPPFLAGS) $(CXXFLAGS) -MMD -MP -c -o $@ $<

-include $(OBJECTS:.o=.d)
