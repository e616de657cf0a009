#!/usr/bin/env bats
# Wrong usage, bad inputs and failing outputs.
load common

@test "--help and --version" {
    checkread --version | grep -qE '^checkread [0-9]+\.[0-9]+\.[0-9]+$'
    for command in train eval explain synth; do
        checkread "$command" --help | grep -q "checkread $command"
    done
}

@test "the manual page and the docs name every option" {
    for option in $(checkread --help | grep -oE -- '--[a-z-]+' | sort -u); do
        sed 's/\\-/-/g' "$ROOT/packaging/checkread.1" | grep -q -- "$option"
        grep -q -- "$option" "$ROOT/docs/usage.md"
    done
}

@test "wrong usage is status 2, with its cause and no results" {
    while IFS='|' read -r words cause; do
        read -ra arguments <<<"$words"
        run -2 checkread "${arguments[@]}" </dev/null
        [[ ${lines[0]} == checkread:*$cause* ]]
        [ "${#lines[@]}" -eq 2 ]
    done <<'END'
|name a file
--nonsense scans|--nonsense
scans --format|needs a value
--format xml scans|xml
--field amount scans|amount
--min-confidence 99 scans|0 to 1
--min-confidence nan scans|0 to 1
-j 0 scans|-j
--today 2026-02-30 scans|2026-02-30
--today 26-03-14 scans|26-03-14
--shard 0/2 scans|1 to 2
--shard 3 scans|I/N
--resume scans|--output
--grammar zip scans|--field
--files-from - -|only once
END
}

@test "a bad input is an error record that names it and the cause, and the batch goes on" {
    : >empty.png
    echo hello >words.tif
    jpeg=$(printf '%s\n' "${SCANS[@]}" | grep -m1 '\.jpg$')
    head -c $(($(wc -c <"$jpeg") * 9 / 10)) "$jpeg" >cut.jpg
    status=0
    json missing.tif empty.png words.tif cut.jpg "${SCANS[0]}" >results 2>messages || status=$?
    [ "$status" -eq 1 ]
    holds 'map(.decision == "error") == [true, true, true, true, false]
        and (.[0].error | test("No such file")) and (.[1].error | test("empty"))' results
    [ "$(grep -cE '^checkread: (missing.tif|empty.png|words.tif|cut.jpg): .' messages)" -eq 4 ]
}

@test "a bad model or list leaves an earlier output as it is" {
    echo earlier >results
    echo damaged >bad.model
    run -1 checkread --model bad.model --output results scans
    [[ $output == *bad.model* ]]
    run -1 checkread --files-from missing.txt --output results
    [[ $output == *missing.txt* ]]
    [ "$(cat results)" = earlier ]
}

@test "no input is ever overwritten" {
    printf '%s\n' "${SCANS[@]}" >list
    ln -s "${SCANS[0]}" link
    echo Acme >payees
    cksum scans/* list payees >before
    run -2 checkread --output "${SCANS[0]}" "${SCANS[0]}"
    run -2 checkread --output "${SCANS[@]}"
    run -2 checkread --output link scans
    run -2 checkread --report "${SCANS[1]}" --files-from list
    run -2 checkread --output list --files-from list
    run -2 checkread --output ./payees --payees payees scans
    cksum scans/* list payees | diff - before
}

@test "results and report cannot share a file" {
    run -2 checkread --output same --report ./same scans
}

@test "a full disk is an error" {
    run -1 checkread --output /dev/full scans
    [[ $output == *"No space left"* ]]
    run -1 checkread --report /dev/full scans
    run -1 bash -c 'checkread scans >/dev/full'
}

@test "a closed pipe is an error, and ends an endless batch" {
    yes "${TIFFS[0]}" | json --files-from - 2>messages | head -n 1 >first
    [ "${PIPESTATUS[1]}" -eq 1 ]
    grep -q 'Broken pipe' messages
}
