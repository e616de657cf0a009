#!/usr/bin/env bats
# What `make install` leaves, used away from the source tree.
load common

setup_file() {
    export STAGE=$BATS_FILE_TMPDIR/stage
    make -s -C "$BATS_TEST_DIRNAME/../.." install BUILD="${BUILD:-build}" DESTDIR="$STAGE" PREFIX=/opt/checks
    export INSTALLED=$STAGE/opt/checks
}

# The program that docs/library.md shows.
prepare_example() {
    awk '/^```/ { inside = /c$/; next } inside' "$ROOT/docs/library.md" >example.c
    read -ra flags < <(PKG_CONFIG_PATH=$INSTALLED/lib/pkgconfig pkg-config --define-prefix --cflags --libs "$@" checkread)
    json "${SCANS[0]}" | jq -r '"\(.item) \(.decision) \(.amount.value // "-")"' >expected
}

@test "the installed command reads a check" {
    "$INSTALLED/bin/checkread" scans | diff - <(checkread scans)
    [ -s "$INSTALLED/share/man/man1/checkread.1" ]
}

@test "a program reads a check through the shared library" {
    prepare_example
    cc -Wall -Wextra -Werror example.c "${flags[@]}" -o example
    LD_LIBRARY_PATH=$INSTALLED/lib ./example "${SCANS[0]}" | diff - expected
}

@test "a program reads a check through the static library" {
    prepare_example --static
    cc example.c "${flags[@]/#-lcheckread/-l:libcheckread.a}" -o example
    ./example "${SCANS[0]}" | diff - expected
}

@test "the header is valid C++" {
    c++ -Wall -Wextra -Wpedantic -Werror -fsyntax-only -x c++ "$INSTALLED/include/checkread.h"
}

@test "the libraries export what the header declares, and nothing else" {
    cc -E -P "$INSTALLED/include/checkread.h" | grep -oE 'checkread_[a-z_]+\(' | tr -d '(' | sort >declared
    nm -D --defined-only --just-symbols "$INSTALLED/lib/libcheckread.so" | sort | diff - declared
    nm -g --defined-only --just-symbols "$INSTALLED/lib/libcheckread.a" | grep -vE '^$|:$' | sort | diff - declared
}
