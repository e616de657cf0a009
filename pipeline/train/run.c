// The rate falls in a straight line over the run. Validation comes at fixed steps; when it has
// stopped improving, what is left of the run is cut short, so that the rate still falls to its end.
#include "pipeline/train/run.h"

#include "base/common.h"
#include "base/file.h"
#include "pipeline/train/course.h"
#include "pipeline/train/fresh_model.h"
#include "pipeline/train/prose.h"
#include "pipeline/train/split.h"
#include "pipeline/train/stepper.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum {
    STEP_WORK = 4000, // columns: about 30 lines or 10 checks
    WARM_UP_STEPS = 40,
    CHECKPOINT_SECONDS = 30,
    MAX_SAMPLED_VALIDATION = 1000,
    PATIENCE = 8, // validations without a new best
    OTHER_CHECKS = 240,
    FEWEST_OTHER_CHECKS = 16,
    LEAST_EXAMPLES = 5
};

constexpr float SCRATCH_RATE = 0.002F;
constexpr float TUNING_RATE = 0.0004F;
constexpr float NEW_FORM_RATE = 0.003F;
constexpr float GLOBAL_SHARE = 0.06F;
constexpr double LAST_STRETCH = 0.15; // of the run so far, once it is cut short

// What a checkpoint holds besides weights. All 32 bits wide, to be stored as one array.
typedef struct {
    uint32_t settings; // a checksum
    int32_t step, last_step, stale;
    float seconds, last_second;
    float done; // when the end was last set
    int32_t step_then;
    float second_then;
    float best_error;
    int32_t best_step;
} progress;

typedef struct {
    cr_run_options options;
    const cr_run_watcher *watcher;
    cr_arena arena;
    nn_archive start; // empty from scratch
    cr_model *model;
    synth_assets *assets;
    cr_letters *letters;
    cr_stepper *stepper;
    cr_split split;
    cr_course course;
    progress state;
    float *first, *best; // weights
    const char *checkpoint;
    cr_tally tally;
} run_state;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

char *cr_checkpoint_path(const char *output, cr_arena *arena) {
    char *path = CR_TAKE(arena, char, strlen(output) + sizeof ".checkpoint");
    sprintf(path, "%s.checkpoint", output);
    return path;
}

static void announce(run_state *s, const char *activity) {
    s->watcher->progress(s->watcher->context, &(cr_run_progress){.activity = activity}, &s->tally);
}

static void restore_weights(const run_state *s, const float *kept) {
    nn_weights_set(&s->model->weights, kept);
    cr_model_refresh_grammars(s->model);
}

static bool save(run_state *s, bool checkpoint, cr_error *error) {
    cr_arena_mark mark = cr_arena_here(&s->arena);
    nn_archive_writer writer = {.arena = &s->arena};
    cr_model_put(s->model, checkpoint ? NN_FLOAT32 : NN_BFLOAT16, &writer);
    if (checkpoint) {
        cr_stepper_put(s->stepper, &writer);
        nn_archive_put(&writer, "run.best", NN_FLOAT32, s->best, (int)s->model->weights.total);
        nn_archive_put(&writer, "run.progress", NN_INT32, &s->state, sizeof s->state / 4);
    }
    nn_archive archive = nn_archive_finish(&writer);
    bool saved = cr_file_replace(checkpoint ? s->checkpoint : s->options.output, archive.bytes,
                                 archive.size, error);
    cr_arena_rewind(&s->arena, mark);
    return saved;
}

// From its file again, since training may have given the model newer grammars.
static bool save_start(run_state *s, cr_error *error) {
    cr_model *trained = s->model;
    s->model = cr_model_open(&s->start, nullptr, false, error);
    bool saved = s->model;
    if (saved) {
        s->model->threshold = trained->threshold;
        saved = save(s, false, error);
    }
    cr_model_free(s->model);
    s->model = trained;
    return saved;
}

static bool resume(run_state *s, cr_error *error) {
    cr_arena_mark mark = cr_arena_here(&s->arena);
    nn_archive archive;
    progress state;
    nn_weights *weights = &s->model->weights;
    if (!nn_archive_load(&archive, s->checkpoint, &s->arena, error)) {
        return false;
    }
    bool same = nn_archive_copy(&archive, "run.progress", NN_INT32, &state, sizeof state / 4) &&
                state.settings == s->state.settings && cr_stepper_get(s->stepper, &archive) &&
                nn_archive_copy(&archive, "run.best", NN_FLOAT32, s->best, (int)weights->total);
    for (int i = 0; same && i < weights->count; i++) {
        same = nn_archive_get(&archive, &weights->parameters[i]);
    }
    if (!same) {
        return cr_fail(error, "%s: is of a run with other data, another starting model or seed",
                       s->checkpoint);
    }
    s->state = state;
    cr_model_refresh_grammars(s->model);
    cr_arena_rewind(&s->arena, mark);
    return true;
}

static double share_done(const progress *state) {
    double steps = (double)(state->step - state->step_then) / (state->last_step - state->step_then);
    double seconds =
        (state->seconds - state->second_then) / (state->last_second - state->second_then);
    return state->done + (1 - state->done) * fmin(fmax(steps, seconds), 1);
}

static cr_verdict validate(run_state *s, int most) {
    return cr_validate(s->model, s->split.validation.examples,
                       cr_min(s->split.validation.count, most), s->options.threads, &s->arena);
}

static void review_weights(run_state *s) {
    progress *state = &s->state;
    float error = (float)validate(s, MAX_SAMPLED_VALIDATION).error;
    if (error < state->best_error) {
        state->best_error = error;
        state->best_step = state->step;
        state->stale = state->stale >= PATIENCE ? state->stale : 0;
        nn_weights_get(&s->model->weights, s->best);
    } else if (++state->stale == PATIENCE && share_done(state) < 1 / (1 + LAST_STRETCH) &&
               s->options.minutes <= 0 && s->options.steps <= 0) {
        state->done = (float)share_done(state);
        state->step_then = state->step;
        state->second_then = state->seconds;
        state->last_step = state->step + 1 + (int32_t)(LAST_STRETCH * state->step);
    }
}

// Returns false on an error; `result->interrupted` tells the other early end.
static bool train(run_state *s, cr_run_result *result, cr_error *error) {
    progress *state = &s->state;
    const cr_run_options *options = &s->options;
    // Validation takes about a sixth of the time.
    int interval = cr_max(25, cr_min(s->split.validation.count, MAX_SAMPLED_VALIDATION) / 2);
    double started = now() - state->seconds, saved = now();
    while (share_done(state) < 1) {
        float rate =
            options->rate + (options->final_rate - options->rate) * (float)share_done(state);
        state->step++;
        rate *= cr_minf((float)state->step / WARM_UP_STEPS, 1);
        cr_stepper_step(s->stepper, state->step, rate, &s->tally);
        state->seconds = (float)(now() - started);
        double done = share_done(state);
        if (!options->keep_last && (state->step % interval == 0 || done >= 1)) {
            review_weights(s);
        }
        double left = fmin(state->last_second - state->seconds,
                           state->seconds / state->step * (double)(state->last_step - state->step));
        result->interrupted = !s->watcher->progress(
            s->watcher->context, &(cr_run_progress){nullptr, state->step, done, fmax(left, 0)},
            &s->tally);
        if (result->interrupted || now() - saved > CHECKPOINT_SECONDS) {
            saved = now();
            if (!save(s, true, error)) {
                return false;
            }
        }
        if (result->interrupted) {
            break;
        }
    }
    return true;
}

static cr_verdict judge(run_state *s) {
    cr_verdict verdict = validate(s, s->split.validation.count);
    // Judging a run of a few steps should not take far longer than the run.
    long steps = s->options.steps;
    int others =
        steps > 0 && steps < OTHER_CHECKS ? cr_max((int)steps, FEWEST_OTHER_CHECKS) : OTHER_CHECKS;
    cr_validate_others(s->model, s->assets, others, s->options.threads, &verdict);
    return verdict;
}

static void choose_weights(run_state *s, cr_run_result *result) {
    announce(s, "validating");
    result->improved = s->options.keep_last || s->state.best_step > 0;
    if (!s->options.keep_last) {
        restore_weights(s, s->best);
    }
    result->after = result->improved ? judge(s) : result->before;
    // Where the run drew on other checks' room, weights halfway back often keep both.
    for (int tries = 0; !s->options.keep_last && !s->options.from_scratch && result->improved &&
                        (cr_has_forgotten(&result->before, &result->after) ||
                         result->after.error >= result->before.error);
         tries++) {
        result->improved = tries < 2 && result->after.error < result->before.error;
        for (size_t i = 0; i < s->model->weights.total; i++) {
            s->best[i] = result->improved ? (s->best[i] + s->first[i]) / 2 : s->first[i];
        }
        restore_weights(s, s->best);
        result->after = result->improved ? judge(s) : result->before;
    }
    result->threshold_after = s->model->threshold = result->after.threshold;
}

static void report_suspects(run_state *s) {
    for (int i = 0; i < s->course.count; i++) {
        if (s->course.suspect[i]) {
            cr_report_suspect(s->course.examples[i], s->watcher->suspect, s->watcher->context);
        }
    }
}

static bool open_model(run_state *s, cr_error *error) {
    const cr_run_options *options = &s->options;
    cr_error cause;
    if (options->from_scratch) {
        s->model = cr_model_fresh(CR_FULL_SIZE, options->seed, error);
    } else if (cr_model_archive(options->from, &s->start, &s->arena, error)) {
        s->state.settings = nn_archive_checksum(&s->start);
        s->model = cr_model_open_for_training(&s->start, &cause);
        return s->model ||
               cr_fail(error, "%s: %s", options->from ? options->from : "built in", cause.message);
    }
    return s->model;
}

static float generated_share(const cr_part *training, bool scratch) {
    enum { FEW = 200 };
    int crops = 0;
    for (int i = 0; i < training->count; i++) {
        const cr_label *label = &training->examples[i]->label;
        crops += label->values[CR_LABEL_DIGITS] || label->values[CR_LABEL_TEXT];
    }
    if (training->count < FEW && !scratch) {
        return 0.8F;
    }
    // A generated lesson takes several times as long as a crop, and a new model has nothing to
    // keep.
    return 2 * crops <= training->count ? 0.5F : scratch ? 0.05F : 0.15F;
}

static void settle_defaults(run_state *s) {
    cr_run_options *options = &s->options;
    bool scratch = options->from_scratch;
    int count = s->split.training.count;
    // Few examples cannot steer many weights far.
    float tuning = TUNING_RATE * cr_clampf(sqrtf(count / 1000.0F), 0.25F, 1.5F);
    options->rate = options->rate > 0 ? options->rate : scratch ? SCRATCH_RATE : tuning;
    options->final_rate = cr_maxf(options->final_rate, 0);
    if (options->generated < 0) {
        options->generated = generated_share(&s->split.training, scratch);
    }
    options->global = options->global < 0 ? GLOBAL_SHARE : options->global;
    long steps = scratch ? 20000 + count : cr_clamp(2 * count, 300, 2000) + count / 2;
    steps = options->steps > 0 ? options->steps : options->minutes > 0 ? INT32_MAX : steps;
    s->state.last_step = (int32_t)steps;
    s->state.last_second = options->minutes > 0 ? (float)(60 * options->minutes) : INFINITY;
    s->state.settings ^= s->split.checksum ^ (uint32_t)options->seed;
}

static void start_stepper(run_state *s, const cr_verdict *before) {
    const cr_run_options *options = &s->options;
    // The decision would grow sure on examples that the nets have come to know by heart.
    unsigned frozen =
        options->frozen | (options->from_scratch || options->keep_last ? 0 : CR_FREEZE_DECISION);
    // Where the words are read and the figures are not, the locator has far to go.
    bool new_form =
        before->fields[CHECKREAD_COURTESY].right < 0.6 * before->fields[CHECKREAD_LEGAL].right;
    s->stepper = cr_stepper_new(
        s->model, &(cr_stepper_plan){cr_course_lesson, &s->course, options->threads,
                                     (long)STEP_WORK * options->batch, options->seed, frozen,
                                     new_form ? cr_maxf(NEW_FORM_RATE / options->rate, 1) : 1});
    const nn_weights *weights = &s->model->weights;
    nn_weights_get(weights, s->first = CR_ZEROS(&s->arena, float, weights->total));
    nn_weights_get(weights, s->best = CR_ZEROS(&s->arena, float, weights->total));
}

static bool prepare(run_state *s, cr_dataset *dataset, cr_run_result *result, cr_error *error) {
    const cr_run_options *options = &s->options;
    announce(s, "preparing");
    s->assets = open_model(s, error) ? synth_assets_open(&options->sources, error) : nullptr;
    if (!s->assets) {
        return false;
    }
    result->self_labelled = cr_self_label(dataset, s->model, options->threads);
    s->split = cr_split_dataset(dataset, &s->arena);
    cr_screen(&s->split, options->from_scratch ? nullptr : s->model, options->threads,
              s->watcher->suspect, s->watcher->context);
    result->trained = s->split.training.count;
    result->validated = s->split.validation.count;
    result->unused = s->split.unused;
    if (!options->keep_last && (result->trained + result->validated < LEAST_EXAMPLES ||
                                !result->trained || !result->validated)) {
        return cr_fail(
            error, "%d labelled examples are too few to train on and to validate; give %d or more",
            result->trained + result->validated, LEAST_EXAMPLES);
    }
    settle_defaults(s);
    if (options->prose) {
        cr_count_prose(s->model, s->split.training.examples, result->trained, &s->arena);
    }
    s->letters = options->from_scratch ? nullptr
                                       : cr_letters_cut(s->model, s->split.training.examples,
                                                        result->trained, options->threads);
    s->course = (cr_course){s->split.training.examples,
                            result->trained,
                            CR_ZEROS(&s->arena, atomic_bool, result->trained),
                            s->assets,
                            s->letters,
                            options->generated,
                            options->global};
    result->threshold_before = s->model->threshold;
    // An untrained model's lattices are all doubt, and slow to search for nothing.
    result->before = options->from_scratch ? (cr_verdict){.error = INFINITY} : judge(s);
    s->state.best_error =
        (float)(options->from_scratch || result->validated <= MAX_SAMPLED_VALIDATION
                    ? result->before.error
                    : validate(s, MAX_SAMPLED_VALIDATION).error);
    // Only now, so that it has the starting model to beat, and not its own blank weights.
    if (options->hmm && !s->model->digits.is_hmm && !cr_model_add_hmm(s->model)) {
        return cr_fail(error, "the starting model has no room for an HMM");
    }
    start_stepper(s, &result->before);
    // Writing at once shows a bad output path before any time is spent.
    return options->resume ? resume(s, error) : save(s, true, error);
}

bool cr_run(const cr_run_options *options, cr_dataset *dataset, const cr_run_watcher *watcher,
            cr_run_result *result, cr_error *error) {
    run_state s = {.options = *options, .watcher = watcher};
    s.checkpoint = cr_checkpoint_path(options->output, &s.arena);
    *result = (cr_run_result){};
    bool ok = prepare(&s, dataset, result, error) && train(&s, result, error);
    if (ok && !result->interrupted) {
        result->steps = s.state.step;
        choose_weights(&s, result);
        report_suspects(&s);
        ok = result->improved || options->from_scratch ? save(&s, false, error)
                                                       : save_start(&s, error);
        if (ok) {
            unlink(s.checkpoint);
        }
    }
    if (s.stepper) {
        cr_stepper_free(s.stepper);
    }
    if (s.assets) {
        synth_assets_free(s.assets);
    }
    cr_letters_free(s.letters);
    cr_model_free(s.model);
    cr_arena_free(&s.arena);
    return ok;
}
