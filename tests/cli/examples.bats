#!/usr/bin/env bats
# The programs of nn/examples, on 8 by 8 images whose class is the half that is dark.
load common

idx_set() {
    { printf '\0\0\10\3\0\0\0\40\0\0\0\10\0\0\0\10' && for _ in {1..16}; do
        printf '\377%.0s' {1..32} && printf '\0%.0s' {1..64} && printf '\377%.0s' {1..32}
    done; } | gzip >"$1-images-idx3-ubyte.gz"
    { printf '\0\0\10\1\0\0\0\40' && printf '\0\1%.0s' {1..16}; } | gzip >"$1-labels-idx1-ubyte.gz"
}

example() {
    "${BUILD:-$ROOT/build}/nn/examples/$1.run" "${@:2}" 2>log
}

@test "each net and each loss learns" {
    idx_set train && idx_set t10k
    for options in "--net lenet" "--net modern" "--net time-delay --distort 0.2" \
        "--loss perceptron" "--loss squared --rate 0.01" "--validate 0.25"; do
        read -ra words <<<"$options"
        run -0 example classify "${words[@]}" .
        [ "$output" = "0.00% error: 0 of 32" ]
    done
}

@test "a belief net beats chance, and draws its dreams" {
    idx_set train && idx_set t10k
    run -0 example wake_sleep --epochs 300 --samples 2 --test-samples 20 --dreams dreams.png . 8 4
    ((${output%%.*} < 22)) # half of 64 coin tosses
    grep -qa PNG dreams.png
}

@test "a missing or cut-off file is named" {
    run -1 example classify .
    grep -q 'train-images.*No such file' log
    idx_set train
    truncate -s 30 train-images-idx3-ubyte.gz
    run -1 example classify .
    grep -q 'train-images.*cut off' log
}
