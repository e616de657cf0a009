#!/usr/bin/env bats
# Reading, in each format.
# shellcheck disable=SC2016 # the variables in quotes are jq's
load common

# The `file` and `amount` columns of the samples' labels, which stand before any quoted cell.
labels() {
    jq -Rn '[inputs | rtrimstr("\r") | split(",") | map(ltrimstr("\"") | rtrimstr("\""))]
        | (.[0] | index("amount")) as $at | .[1:] | map({("scans/" + .[0]): .[$at]}) | add' scans/labels.csv
}

# One X9 record, after its length.
record() {
    local size
    size=$(wc -c <"$1")
    printf '%b' "$(printf '\\x%02x' 0 $((size >> 16)) $((size >> 8 & 255)) $((size & 255)))"
    cat "$1"
}

line() {
    printf '%-80s' "$1" >part && record part
}

# An ASCII cash letter of the image $1, once for each further argument: "AUXILIARY:ROUTING:ON_US:CENTS".
cash_letter() {
    local check auxiliary routing on_us cents
    line 0103T
    line 1001
    line 2001
    for check in "${@:2}"; do
        IFS=: read -r auxiliary routing on_us cents <<<"$check"
        line "$(printf '25%15s %9s%20s%010d%015d' "$auxiliary" "$routing" "$on_us" "$cents" 7)"
        line "$(printf '501%028d0' 0)"
        { printf '52%99s000000000%07d' '' "$(wc -c <"$1")" && cat "$1"; } >part && record part
    done
    line 70
    line 90
    line 99
}

@test "no sample is accepted with a wrong amount" {
    json scans | holds --argjson labels "$(labels)" \
        'length == ($labels | length) and all(.decision != "accept" or .amount.value == $labels[.source])'
}

@test "most samples are read and accepted" {
    json scans | holds --argjson labels "$(labels)" 'map(select($labels[.source] != "none"))
        | (map(select(.amount.value == $labels[.source])) | length) >= 0.8 * length
          and (map(select(.decision == "accept")) | length) >= 0.6 * length'
}

@test "a record has the documented members, and each review its reasons" {
    json scans | holds 'all(
        keys_unsorted == ["source", "item", "locale", "decision", "reasons", "flags", "amount",
                          "courtesy", "legal", "date", "payee", "micr", "signature"]
        and (.decision == "review") == (.reasons != [])
        and (.amount == null or (.amount.value | test("^[0-9]+\\.[0-9]{2}$")))
        and all(.courtesy, .legal, .date | values; keys == ["accepted", "box", "confidence", "text", "value"])
        and all(.courtesy, .legal, .date, .payee, .micr | values;
                .confidence >= 0 and .confidence <= 1 and (.box | length == 4 and min >= 0)))'
}

@test "text and CSV have a heading and a line an item, with the amounts of the JSON" {
    json scans | jq -r '.amount.value // ""' >expected
    checkread --format csv scans | tail -n +2 | cut -d, -f4 | diff - expected
    checkread scans | tail -n +2 | awk '{ gsub(/[,?-]/, "", $2); print $2 }' | diff - expected
}

@test "the summary totals the accepted amounts of each currency" {
    json scans >results 2>summary
    grep -q "^${#SCANS[@]} items: $(grep -c '"decision": "accept"' results) accepted" summary
    jq -rs 'map(select(.decision == "accept")) | group_by(.locale)[]
        | "\(map(.amount.value | sub("\\."; "") | tonumber) | add) \({us: "USD", ca: "CAD", in: "INR"}[.[0].locale])"' \
        results | sort >expected
    [ -s expected ]
    awk '/^Accepted total/ { gsub(/[,.]/, "", $3); print $3, $4 }' summary | sort | diff - expected
}

@test "an image on stdin reads as its file does" {
    json "${SCANS[0]}" | jq '.source = "-"' >expected
    json - < <(cat "${SCANS[0]}") | jq . | diff - expected
}

@test "the pages of a TIFF are numbered items" {
    tiffcp "${TIFFS[@]}" pages.tif
    json "${TIFFS[@]}" | jq -cs 'to_entries[] | [.key + 1, .value.amount.value]' >expected
    json pages.tif | jq -c '[.item, .amount.value]' | diff - expected
}

@test "a cash letter's record stands beside the reading, and a difference goes to review" {
    check=$(json scans | jq -cs 'map(select(.decision == "accept" and (.micr.text // "" | test("^(U[0-9]+U)?T[0-9D]{9}T[^T]+$"))))[0]')
    micr=$(jq -r '.micr.text | sub("A.*"; "") | gsub("D"; "-") | split("T") | .[0] |= gsub("U"; "") | join(":") | gsub("U"; "/")' <<<"$check")
    cents=$(jq '.amount.value | sub("\\."; "") | tonumber' <<<"$check")
    cash_letter "$(jq -r .source <<<"$check")" "$micr:$cents" "$micr:$((cents + 1))" "${micr%:*}:1/:$cents" >letter.x9
    json letter.x9 | holds 'map([.decision, .reasons, (.flags | map(select(startswith("record"))))]) == [
            ["accept", [], []],
            ["review", ["record_differs"], ["record_amount_differs"]],
            ["review", ["record_differs"], ["record_micr_differs"]]]
        and .[0].record.amount == .[0].amount.value and .[0].record.sequence == "000000000000007"'
}

@test "a listed payee is given as listed, and no other is forced onto the list" {
    check=$(json scans | jq -cs 'map(select(.payee)) | max_by(.payee.confidence)')
    name=$(jq -r '.payee.text | ascii_upcase + "."' <<<"$check")
    printf '%s\r\n' "Quimby Zinc Works" "${name:0:4}" "${name%.} and Daughters" >payees.txt
    json --payees payees.txt "$(jq -r .source <<<"$check")" |
        holds --argjson check "$check" '.[0].payee.text == $check.payee.text'
    echo "$name" >>payees.txt
    json --payees payees.txt "$(jq -r .source <<<"$check")" |
        holds --arg name "$name" '.[0].payee | .text == $name and .accepted'
}

@test "no blank form and no other page is accepted" {
    checkread synth --count 12 --seed 5 --other 1 --output other
    checkread synth --count 12 --seed 5 --blank 1 --output blank
    json other blank | holds 'length >= 24 and all(.decision != "accept")'
}

@test "--field gives that field alone" {
    json --field digits "${SCANS[0]}" | holds '.[0] | has("digits") and (has("amount") or has("date") | not)'
}

@test "--today decides what is stale or post-dated" {
    json --today 1950-01-01 scans | holds 'any(.flags | index("post_dated")) and all(.flags | index("stale") | not)'
    json --today 2099-01-01 scans | holds 'any(.flags | index("stale")) and all(.flags | index("post_dated") | not)'
}

@test "--min-confidence moves the threshold" {
    middle=$(json scans | jq -s 'map(select(.decision == "accept").amount.confidence) | sort | .[length / 2 | floor]')
    json --min-confidence "$middle" scans |
        holds --argjson middle "$middle" 'map(select(.decision == "accept").amount.confidence) | min == $middle'
}

@test "odd file names lose no record, and stay text" {
    mkdir odd && cd odd
    for name in $'caf\xe9.tif' $'two\nlines\e[2J.tif' '=1+1,"x".tif'; do
        cp "../${TIFFS[0]}" "$name"
    done
    json -- * | holds 'map(.source) | sort == ["=1+1,\"x\".tif", "caf\\xE9.tif", "two\nlines\u001b[2J.tif"]'
    checkread -- * | grep -qF 'two\x0Alines\x1B[2J.tif'
    checkread --format csv -- * | grep -q "^\"'=1+1,\"\"x\"\".tif\",1,"
}
