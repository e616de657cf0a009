// One training run, from its data to its model file.
#ifndef PIPELINE_TRAIN_RUN_H
#define PIPELINE_TRAIN_RUN_H

#include "pipeline/synth/synth.h"
#include "pipeline/train/pupil.h"
#include "pipeline/train/screen.h"
#include "pipeline/train/validation.h"

// In all, 0 and negative numbers stand for the defaults, which depend on the data.
typedef struct {
    const char *output;
    const char *from; // a model file, or nullptr for the built-in model
    bool from_scratch, resume;
    bool keep_last; // give the last weights, whatever validation says
    bool hmm;       // give the digits field one, if it has none
    bool prose;     // count the letter n-gram anew
    double minutes;
    long steps;
    uint64_t seed;
    int threads;
    int batch;               // multiplies the lessons in a step
    float rate, final_rate;  // at the start and at the end; 0 is a valid end
    float generated, global; // as in cr_course; 0 is valid
    unsigned frozen;
    synth_sources sources;
} cr_run_options;

typedef struct {
    const char *activity; // what is being done, if not training
    long step;
    double done;         // share of the run
    double seconds_left; // or negative
} cr_run_progress;

typedef struct {
    // Called after each step, with what was measured since it last cleared `tally`. Returning false
    // saves a checkpoint and stops.
    bool (*progress)(void *context, const cr_run_progress *progress, cr_tally *tally);
    cr_suspect_report *suspect;
    void *context;
} cr_run_watcher;

typedef struct {
    bool interrupted; // nothing below is then set
    bool improved;    // otherwise the output holds the starting weights
    long steps;
    int trained, self_labelled, validated, unused;
    cr_verdict before, after;
    float threshold_before, threshold_after;
} cr_run_result;

bool cr_run(const cr_run_options *options, cr_dataset *dataset, const cr_run_watcher *watcher,
            cr_run_result *result, cr_error *error);

// Where a run for this output keeps its checkpoint, which is also a model file.
char *cr_checkpoint_path(const char *output, cr_arena *arena);

#endif
