# libcheckread, `make install` and `make deb`.
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
VERSION := $(shell sed -n 's/.*define CHECKREAD_VERSION "\(.*\)"/\1/p' pipeline/checkread.h)
SONAME := libcheckread.so.0

API_OBJECTS := $(filter $(BUILD)/pipeline/api/%,$(OBJECTS))
# Leaving the rest out of the link keeps the generator and the training out of the library.
READING_OBJECTS := $(filter-out $(foreach part,api cli output synth train,$(BUILD)/pipeline/$(part)/%),$(OBJECTS))
READING_LIBS := -lpng -ltiff -ljpeg -lwebp -lexif -lz -lutf8proc -lfst -lstdc++ -lm -pthread
ROOT = $(DESTDIR)$(PREFIX)

.PHONY: library install uninstall deb

library: $(BUILD)/libcheckread.so $(BUILD)/libcheckread.a

$(BUILD)/reading.a: $(READING_OBJECTS)
	$(MAKE_ARCHIVE)

# One object, with OpenBLAS inside, in which only the API's names are global.
$(BUILD)/libcheckread.o: $(API_OBJECTS) $(BUILD)/reading.a
	$(CC) -r -Wl,--force-group-allocation -o $@ $^ $(BLAS)
	objcopy --wildcard --keep-global-symbol='checkread_*' $@

$(BUILD)/libcheckread.a: $(BUILD)/libcheckread.o
	@rm -f $@
	$(AR) qcs $@ $<

$(BUILD)/libcheckread.so: $(BUILD)/libcheckread.o
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME),-z,defs -o $@ $< -Wl,--as-needed $(READING_LIBS)

install: all library
	install -D -s $(BUILD)/checkread "$(ROOT)/bin/checkread"
	install -D -m 644 pipeline/checkread.h "$(ROOT)/include/checkread.h"
	install -D -m 644 -s $(BUILD)/libcheckread.so "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libcheckread.so"
	install -m 644 $(BUILD)/libcheckread.a "$(DESTDIR)$(LIBDIR)"
	strip --strip-debug "$(DESTDIR)$(LIBDIR)/libcheckread.a"
	sed -e 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR:$(PREFIX)/%=$${prefix}/%)|' \
	  -e 's|@VERSION@|$(VERSION)|; s|@LIBS@|$(READING_LIBS)|' packaging/checkread.pc.in | \
	  install -D -m 644 /dev/stdin "$(DESTDIR)$(LIBDIR)/pkgconfig/checkread.pc"
	install -D -m 644 packaging/checkread.1 "$(ROOT)/share/man/man1/checkread.1"
	install -D -m 644 -t "$(ROOT)/share/doc/checkread" $(wildcard *.md)
	install -D -m 644 -t "$(ROOT)/share/doc/checkread/models" models/README.md
	install -D -m 644 -t "$(ROOT)/share/doc/checkread/docs" $(wildcard docs/*.*)
	install -D -m 644 -t "$(ROOT)/share/doc/checkread/examples" $(wildcard models/grammars/*.txt)
	@if [ -z "$(DESTDIR)" ] && [ "$$(id -u)" = 0 ]; then ldconfig; fi

uninstall:
	rm -f "$(ROOT)/bin/checkread" "$(ROOT)/include/checkread.h" "$(ROOT)/share/man/man1/checkread.1"
	rm -f $(foreach file,$(SONAME) libcheckread.so libcheckread.a pkgconfig/checkread.pc,"$(DESTDIR)$(LIBDIR)/$(file)")
	rm -rf "$(ROOT)/share/doc/checkread"

deb:
	@packaging/install-packages build deb
	rm -rf $(BUILD)/deb
	$(MAKE) $(IN_PARALLEL) install DESTDIR=$(abspath $(BUILD))/deb/debian/checkread PREFIX=/usr \
	  LIBDIR=/usr/lib/$(shell $(CC) -print-multiarch)
	packaging/make-deb $(BUILD)/deb $(VERSION)
