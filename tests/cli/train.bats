#!/usr/bin/env bats
# Training, in runs of a few steps.
load common

train() {
    checkread train -j 2 "$@"
}

@test "the same seed gives the same weights, which read checks" {
    cut -d, -f1,2 scans/labels.csv >scans/amounts.csv
    run -0 train scans/amounts.csv --steps 2 --keep-last --output a.model
    [[ $output == *before*after* ]]
    run -0 train scans/amounts.csv --steps 2 --keep-last --output b.model
    cmp a.model b.model
    run ! cmp -s a.model "$ROOT/models/default.model"
    [ ! -e a.model.checkpoint ]
    json --model a.model scans | holds 'map(select(.decision == "accept")) | length >= 6'
}

@test "a run that only does harm keeps the starting weights" {
    run -0 train scans/labels.csv --steps 3 --rate 0.1 --final-rate 0.1 --output same.model
    [[ $output == *"Nothing improved"* ]]
    diff <(json --model same.model scans) <(json scans)
}

@test "an HMM that reads worse than the starting model does not replace it" {
    checkread synth --field digits --count 20 --output crops
    run -0 train crops/labels.csv --hmm --steps 3 --generated 0 --output same.model
    [[ $output == *"Nothing improved"* ]]
    diff <(json --field digits --model same.model crops) <(json --field digits crops)
}

@test "a wrong label and a missing image are listed, and the run goes on" {
    wrong=$(accepted_sample | jq -r .source)
    { echo file,amount,split && echo "$wrong,7654321.98,train" && echo gone.tif,1.00,train; } >labels.csv
    run -1 train labels.csv --steps 1 --generated 0 --keep-last --output my.model
    [[ $output == *"look wrong"*"$wrong, item 1, on line 2"* ]]
    [[ $output == *gone.tif* ]]
    [ -s my.model ]
}

@test "a wrong label among the validation rows does not move the threshold" {
    wrong=$(accepted_sample | jq -r .source)
    { echo file,amount,split && echo "$wrong,7654321.98,val" && echo gone.tif,1.00,val; } >labels.csv
    run -1 train labels.csv --steps 1 --keep-last --output my.model
    [[ $output == *"look wrong"*"$wrong, item 1, on line 2"* ]]
    [[ $output == *gone.tif* ]]
    [[ $output =~ threshold\ +([0-9.]+)\ +([0-9.]+) ]]
    [ "${BASH_REMATCH[1]}" = "${BASH_REMATCH[2]}" ]
}

@test "a stopped run resumes to the same weights" {
    options=(scans/labels.csv --steps 4 --keep-last)
    run -0 train "${options[@]}" --output whole.model
    mkfifo log
    checkread train -j 2 "${options[@]}" --output parts.model 2>log &
    { grep -m 1 'step 1,' && kill -TERM $! && cat; } <log >said
    wait $! || grep -q -e --resume said
    if [ ! -e parts.model ]; then
        run -1 train "${options[@]}" --output parts.model
        [[ $output == *"add --resume"* ]]
        run -1 train "${options[@]}" --seed 2 --resume --output parts.model
        run -0 train "${options[@]}" --resume --output parts.model
    fi
    cmp whole.model parts.model
}

@test "no input is overwritten" {
    cp "$ROOT/models/default.model" start.model
    run -1 train scans/labels.csv --from start.model --output ./start.model
    [[ $output == *"starting model"* ]]
    run -1 train scans/labels.csv --output scans/labels.csv
    cmp scans/labels.csv "$ROOT/samples/labels.csv"
}

@test "too few examples and wrong usage are refused" {
    head -3 scans/labels.csv >scans/few.csv
    run -1 train scans/few.csv --output my.model
    [[ $output == *"too few"* ]]
    run -2 train scans/labels.csv
    run -2 train scans/labels.csv --output my.model --from a --from-scratch
}
