#!/usr/bin/env bats
# Order, lists, duplicates, shards and resuming.
load common

# Stops the run as a full disk does, once a file reaches $1 KiB.
run_until() {
    (ulimit -f "$1" && run -1 checkread "${@:2}" && [[ $output == *"too large"* ]])
}

# Gives up after a minute, so that a command that died fails its test and does not hang it.
await_results() {
    for _ in $(seq 1200); do
        if [ -f results ] && [ "$(wc -l <results)" -ge "$1" ]; then
            return
        fi
        sleep 0.05
    done
    false
}

@test "results are the same, in the same order, on any number of threads" {
    tiffcp "${TIFFS[@]}" scans/pages.tif
    json -j 1 scans >one
    json -j 5 scans | diff - one
    holds 'map(.source) | . == sort' one
}

@test "--files-from takes a list as Windows saves it" {
    json "${SCANS[@]:0:3}" >expected
    { printf '\xef\xbb\xbf' && printf '%s\r\n\r\n' "${SCANS[@]:0:3}"; } >list
    json --files-from list | diff - expected
    printf '%s\n%s' "${SCANS[@]:1:2}" | json "${SCANS[0]}" --files-from - | diff - expected
}

@test "a list with NUL bytes is named as the cause" {
    printf '%s\0' "${SCANS[@]}" >list
    run -1 checkread --files-from list
    [[ $output == *"list: "*NUL* ]]
}

@test "the same check is flagged the second time only" {
    scan=$(accepted_sample | jq -r .source)
    cp "$scan" again
    json scans again | holds 'map(select(.flags | index("duplicate")).source) == ["again"]'
}

@test "shards share out every file once" {
    json scans | sort >all
    for shard in 1 2 3 4 5; do
        json --shard "$shard/5" scans
    done | sort | diff - all
    json --shard 99/99 scans | holds 'length == 0'
}

@test "a finished run leaves its output and nothing else" {
    mkdir out
    checkread --output out/results scans
    [ "$(ls -A out)" = results ]
    checkread scans | diff - out/results
}

@test "a killed run goes on with nothing lost, doubled or read again" {
    scan=$(accepted_sample | jq -r .source)
    printf '%s\n' "$scan" "${SCANS[@]}" "$scan" >list
    json --files-from list >expected 2>summary
    mkfifo slow
    checkread --format json --output results --files-from slow 3>&- &
    exec 5<>slow
    head -n 4 list >&5
    await_results 4
    kill -KILL $!
    wait $! || true
    exec 5>&-
    printf '{"source": "half a li' >>results
    # The same size and time, but no longer an image.
    cp -p "${SCANS[0]}" original
    head -c "$(wc -c <original)" /dev/zero >"${SCANS[0]}"
    touch -r original "${SCANS[0]}"
    json --output results --resume --files-from list 2>&1 | diff - summary
    diff results expected
}

@test "every format, and the report, resume from any point within a file" {
    tiffcp "${TIFFS[@]}" "${TIFFS[@]}" pages.tif
    for format in text json csv; do
        options=(--format "$format" pages.tif "${TIFFS[0]}")
        checkread "${options[@]}" --report expected.html >expected
        size=$(($(wc -c <expected.html) / 1024))
        rm -f results*
        for limit in 1 $((size / 3)) $((size * 2 / 3)) $((size - 1)); do
            run_until "$limit" "${options[@]}" --output results --report results.html --resume
        done
        checkread "${options[@]}" --output results --report results.html --resume
        cmp results expected
        cmp results.html expected.html
    done
}

@test "resuming mends an output or a journal that lost its end" {
    json --output results --resume scans
    cp results expected
    for file in results results.resume; do
        for lost in 1 700 100000; do
            truncate --size "-$lost" "$file"
            json --output results --resume scans
            cmp results expected
        done
    done
}

@test "resuming a finished run changes nothing, and adds a file that is new" {
    json --output results scans
    cp results expected
    json --output results --resume scans
    cmp results expected
    cp "${TIFFS[0]}" scans/0-new.tif
    json --output results --resume scans
    head -n -1 results | cmp - expected
    tail -n 1 results | holds '.[0].source == "scans/0-new.tif"'
}

@test "resuming keeps an earlier failure in the exit status" {
    run -1 json --output results --resume missing.tif "${SCANS[0]}"
    run -1 json --output results --resume missing.tif "${SCANS[0]}"
    holds 'length == 2' results
}

@test "resuming refuses other options, a changed file and another batch's output" {
    json --output results --resume scans
    cp results expected
    run -1 checkread --format csv --output results --resume scans
    [[ $output == *"other options"* ]]
    cp "${SCANS[1]}" "${SCANS[0]}"
    run -1 json --output results --resume scans
    [[ $output == *"${SCANS[0]} has changed"* ]]
    cmp results expected

    json --output other "${SCANS[@]:2:3}"
    cp other expected
    for _ in 1 2; do
        run -1 json --output other --resume "${SCANS[2]}" "${SCANS[5]}"
        [[ $output == *"other results"* ]]
    done
    cmp other expected
}

@test "a shard resumes, unless the files would be dealt anew" {
    json --shard 2/2 scans >expected
    run_until 3 --format json --shard 2/2 --output results scans
    cp "${TIFFS[0]}" scans/0-new.tif
    run -1 json --shard 2/2 --output results --resume scans
    [[ $output == *"list of files has changed"* ]]
    rm scans/0-new.tif
    json --shard 2/2 --output results --resume scans
    cmp results expected
}

@test "a terminal gets a progress bar, and a pipe gets none" {
    mkfifo slow
    { echo "${SCANS[0]}" && await_results 2 && sleep 0.3 && echo "${SCANS[1]}"; } 1<>slow 3>&- &
    script --quiet --return --command 'checkread --output results --files-from slow' screen
    grep -q $'\r2 items, [0-9] to review\e\\[K' screen
    run -0 checkread scans
    [[ $output != *$'\e'* ]]
}
