#!/usr/bin/env bats
# checkread eval and checkread explain.
load common

@test "eval counts what reading gives" {
    accepted=$(json scans | jq -s 'map(select(.decision == "accept")) | length')
    run -0 checkread eval scans/labels.csv --report report.html
    [[ $output =~ read\ rate\ +[0-9.]+%\ +[0-9.]+\ to\ [0-9.]+%\ +$accepted\ of ]]
    [[ $output == *"read rate at 0.1% misread"*micr* ]]
    grep -q '<svg' report.html
}

@test "eval shows a wrong accept, with its crop" {
    echo "file,amount"$'\n'"$(accepted_sample | jq -r .source),7654321.98" >labels.csv
    run -0 checkread eval labels.csv --report report.html
    [[ $output =~ misread\ rate\ +100.0% ]]
    grep -q '7654321.98' report.html
    grep -q 'data:image/' report.html
}

@test "eval names a missing image, and overwrites no input" {
    printf 'file,amount\ngone.tif,1.00\n' >labels.csv
    run -1 checkread eval labels.csv
    [[ $output == *gone.tif* ]]
    run ! checkread eval scans/labels.csv --report scans/labels.csv
    cmp scans/labels.csv "$ROOT/samples/labels.csv"
}

@test "explain shows the reading, and a file's name stays text" {
    record=$(accepted_sample)
    cp "$(jq -r .source <<<"$record")" '<b>.img'
    run -0 checkread explain '<b>.img' --output page.html
    grep -qF "$(jq -r .amount.value <<<"$record")" page.html
    grep -qF '&#60;b&#62;.img' page.html
    run -1 checkread explain '<b>.img' --item 2 --output other.html
    [[ $output == *"no item 2"* ]]
}
