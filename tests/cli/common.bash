# shellcheck shell=bash
# Each test runs in a folder of its own, with a copy of the samples in scans/.
bats_require_minimum_version 1.5.0

setup() {
    ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
    PATH=${BUILD:-$ROOT/build}:$PATH
    cd "$BATS_TEST_TMPDIR" || return
    cp -r "$ROOT/samples" scans
    mapfile -t SCANS < <(find scans -name '*.tif' -o -name '*.png' -o -name '*.jpg' | LC_ALL=C sort)
    mapfile -t TIFFS < <(printf '%s\n' "${SCANS[@]}" | grep '\.tif$')
    export TIFFS
}

# Succeeds if the jq expression is true of the array of records on stdin.
holds() {
    jq --slurp --exit-status "$@" >/dev/null
}

json() {
    checkread --format json "$@"
}

# The first sample that the reader accepts and whose MICR line has a serial number, as a record.
accepted_sample() {
    json scans | jq -cs 'map(select(.decision == "accept" and .micr.serial and .courtesy.accepted and .legal.accepted))[0]'
}
