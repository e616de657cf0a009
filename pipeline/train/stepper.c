#include "pipeline/train/stepper.h"

#include "base/common.h"
#include "base/parallel.h"
#include "nn/optimizer.h"

#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

constexpr float MATRIX_MOMENTUM = 0.95F;
constexpr float MATRIX_DECAY = 0.1F;
constexpr float ADAM_MOMENTUM = 0.9F;
// Arc weights are counts of rare events: they move by plain steps, and drift back to as written.
constexpr float GRAMMAR_RATE = 10;
constexpr float GRAMMAR_DECAY = 0.02F;

// The nets have no normalization, and a bias at the full rate would drown their small signals.
constexpr float BIAS_RATE = 0.3F;

// Each thread's pupil ends at a different time, so those that are early take on these small ones.
enum { SPARE_PUPILS = 4, SPARES_IN_A_SHARE = 16 };

struct cr_stepper {
    cr_model *model;
    cr_stepper_plan plan;
    cr_arena memory;
    int pupil_count;
    cr_pupil *pupils;
    cr_arena *scratch; // for each thread
    nn_moments moments;
    int *updates;                 // for each parameter, how many it has had
    int order[NN_MAX_PARAMETERS]; // largest first, so that the threads end together
    long number;
    float rate;
};

cr_stepper *cr_stepper_new(cr_model *model, const cr_stepper_plan *plan) {
    cr_arena memory = {};
    cr_stepper *stepper = CR_ZEROS(&memory, cr_stepper, 1);
    const nn_weights *weights = &model->weights;
    stepper->model = model;
    stepper->plan = *plan;
    stepper->moments = (nn_moments){CR_ZEROS(&memory, float, weights->total),
                                    CR_ZEROS(&memory, float, weights->total)};
    stepper->updates = CR_ZEROS(&memory, int, weights->count);
    stepper->scratch = CR_ZEROS(&memory, cr_arena, plan->threads);
    stepper->pupil_count = plan->threads + (plan->threads > 1 ? SPARE_PUPILS : 0);
    stepper->pupils = CR_ZEROS(&memory, cr_pupil, stepper->pupil_count);
    for (int i = 0; i < stepper->pupil_count; i++) {
        stepper->pupils[i] = (cr_pupil){.model = model,
                                        .frozen = plan->frozen,
                                        .gradients = CR_ZEROS(&memory, float, weights->total)};
    }
    for (int i = 0; i < weights->count; i++) {
        int place = i, size = nn_parameter_size(&weights->parameters[i]);
        for (;
             place > 0 && nn_parameter_size(&weights->parameters[stepper->order[place - 1]]) < size;
             place--) {
            stepper->order[place] = stepper->order[place - 1];
        }
        stepper->order[place] = i;
    }
    stepper->memory = memory;
    return stepper;
}

void cr_stepper_free(cr_stepper *stepper) {
    for (int i = 0; i < stepper->plan.threads; i++) {
        cr_arena_free(&stepper->scratch[i]);
    }
    cr_arena memory = stepper->memory;
    cr_arena_free(&memory);
}

// Vanishing gradients turn denormal, and those are many times slower.
static void flush_denormals(void) {
#ifdef __x86_64__
    _mm_setcsr(_mm_getcsr() | 0x8040U);
#endif
}

// Lessons are whole, so shares allow for their size; else more threads would make larger steps.
static bool has_room(const cr_stepper *stepper, int index) {
    const cr_stepper_plan *plan = &stepper->plan;
    const cr_pupil *pupil = &stepper->pupils[index];
    long lesson = pupil->work / pupil->tally.lessons;
    long small = plan->work / plan->threads / SPARES_IN_A_SHARE;
    long spared = (stepper->pupil_count - plan->threads) * (small > lesson ? small : lesson);
    long share = index < plan->threads ? (plan->work - spared) / plan->threads : small;
    return pupil->work + lesson / 2 < share;
}

static void learn(void *context, int index, int thread) {
    cr_stepper *stepper = context;
    const cr_stepper_plan *plan = &stepper->plan;
    cr_pupil *pupil = &stepper->pupils[index];
    flush_denormals();
    pupil->random =
        cr_random_stream(plan->seed, (uint64_t)stepper->number * stepper->pupil_count + index);
    pupil->tally = (cr_tally){};
    pupil->arena = stepper->scratch[thread];
    for (pupil->work = 0; !pupil->work || has_room(stepper, index); pupil->work += 4) {
        plan->lesson(plan->course, pupil);
        pupil->tally.lessons++;
        cr_arena_reset(&pupil->arena);
    }
    stepper->scratch[thread] = pupil->arena;
}

// Sums into the first pupil's gradient. False if nothing reached the parameter, or nonsense did.
CR_VECTORIZED static bool gather(const cr_stepper *stepper, const nn_parameter *parameter) {
    int size = nn_parameter_size(parameter);
    float *sum = stepper->pupils[0].gradients + parameter->offset, norm = 0;
    for (int p = 1; p < stepper->pupil_count; p++) {
        float *part = stepper->pupils[p].gradients + parameter->offset;
        for (int i = 0; i < size; i++) {
            sum[i] += part[i];
            part[i] = 0;
        }
    }
#pragma omp simd reduction(+ : norm)
    for (int i = 0; i < size; i++) {
        norm += sum[i] * sum[i];
    }
    return norm > 0 && isfinite(norm);
}

static nn_step step_for(const nn_parameter *parameter, float rate) {
    if (nn_suits_muon(parameter)) {
        return (nn_step){NN_MUON, rate, MATRIX_MOMENTUM, MATRIX_DECAY, 0};
    }
    if (strncmp(parameter->name, "grammar.", strlen("grammar.")) == 0) {
        bool arcs = strstr(parameter->name, ".learned");
        return (nn_step){NN_SGD, (arcs ? GRAMMAR_RATE : 1) * rate, 0, arcs ? GRAMMAR_DECAY : 0, 0};
    }
    rate *= strstr(parameter->name, ".bias") ? BIAS_RATE : 1;
    return (nn_step){NN_ADAM, rate, ADAM_MOMENTUM, parameter->rows > 1 ? MATRIX_DECAY : 0, 0};
}

static void update(void *context, int index, int thread) {
    cr_stepper *stepper = context;
    nn_parameter *parameter = &stepper->model->weights.parameters[stepper->order[index]];
    float *gradients = stepper->pupils[0].gradients;
    flush_denormals();
    bool frozen =
        parameter == stepper->model->decision && stepper->plan.frozen & CR_FREEZE_DECISION;
    if (gather(stepper, parameter) && !frozen) {
        bool locates = strncmp(parameter->name, "locator.", strlen("locator.")) == 0;
        nn_step step =
            step_for(parameter, stepper->rate * (locates ? stepper->plan.locator_gain : 1));
        step.number = ++stepper->updates[stepper->order[index]];
        nn_update(parameter, gradients, &stepper->moments, &step, &stepper->scratch[thread]);
    }
    memset(gradients + parameter->offset, 0, sizeof(float) * nn_parameter_size(parameter));
}

void cr_stepper_step(cr_stepper *stepper, long number, float rate, cr_tally *tally) {
    int threads = stepper->plan.threads;
    stepper->number = number;
    stepper->rate = rate;
    cr_parallel(learn, stepper, stepper->pupil_count, threads);
    cr_parallel(update, stepper, stepper->model->weights.count, threads);
    cr_model_refresh_grammars(stepper->model);
    for (int i = 0; i < stepper->pupil_count; i++) {
        const cr_pupil *pupil = &stepper->pupils[i];
        for (int kind = 0; kind < CR_LOSS_KINDS; kind++) {
            tally->sum[kind] += pupil->tally.sum[kind];
            tally->count[kind] += pupil->tally.count[kind];
        }
        tally->lessons += pupil->tally.lessons;
        tally->unreachable += pupil->tally.unreachable;
    }
}

void cr_stepper_put(const cr_stepper *stepper, nn_archive_writer *writer) {
    const nn_weights *weights = &stepper->model->weights;
    nn_archive_put(writer, "optimizer.mean", NN_FLOAT32, stepper->moments.mean,
                   (int)weights->total);
    nn_archive_put(writer, "optimizer.square", NN_FLOAT32, stepper->moments.square,
                   (int)weights->total);
    nn_archive_put(writer, "optimizer.updates", NN_INT32, stepper->updates, weights->count);
}

bool cr_stepper_get(cr_stepper *stepper, const nn_archive *archive) {
    const nn_weights *weights = &stepper->model->weights;
    int total = (int)weights->total;
    return nn_archive_copy(archive, "optimizer.mean", NN_FLOAT32, stepper->moments.mean, total) &&
           nn_archive_copy(archive, "optimizer.square", NN_FLOAT32, stepper->moments.square,
                           total) &&
           nn_archive_copy(archive, "optimizer.updates", NN_INT32, stepper->updates,
                           weights->count);
}
