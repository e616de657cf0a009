// Does a belief net's likelihood catch the ink that the recognizer is wrongly sure of? The net
// learns the characters that the reader cuts from TRAIN, whose labels are not used. On TEST, a
// string's doubt is then raised by the surprise of its oddest character, at several weights.
//
//   belief_trial TRAIN.csv TEST.csv
#include "base/common.h"
#include "nn/belief.h"
#include "nn/optimizer.h"
#include "pipeline/train/scores.h"
#include "pipeline/train/text_loss.h"

#include <err.h>
#include <stdio.h>

enum { WIDE = 14, HIGH = 20, PIXELS = WIDE * HIGH, MAX_CHARACTERS = 16 };
enum { BATCH = 100, STEPS = 8000, SAMPLES = 5, TEST_SAMPLES = 200 };

typedef struct {
    int count;
    float *pixels;
} patches;

static cr_arena kept, scratch;

// Each character at half the strip's size, in black and white.
static void cut_characters(const cr_reader *reader, const cr_example *example, patches *all) {
    cr_loaded loaded;
    cr_error error;
    if (!cr_example_load(example, &loaded, &scratch, &error)) {
        errx(1, "%s", error.message);
    }
    cr_transcript read =
        cr_field_transcribe(cr_read_crop(reader, &loaded.image, &scratch), nullptr);
    const nn_tensor *ink = &read.look->strip.ink;
    fst_arc spans[CR_MAX_VALUE];
    bool aligned = isfinite(cr_align_text(&read.look->line, read.text.text, spans, &scratch));
    for (int i = 0; aligned && i < MAX_CHARACTERS && read.text.text[i]; i++) {
        if (read.text.text[i] >= '0' && read.text.text[i] <= '9') {
            int left = (spans[i].from + spans[i].to) * CR_COLUMN_PIXELS / 2 - WIDE;
            float *patch = all->pixels + all->count++ * PIXELS;
            for (int k = 0; k < PIXELS; k++) {
                int x = cr_clamp(left + k / HIGH * 2, 0, ink->width - 2);
                const float *a = nn_tensor_at(ink, x, k % HIGH * ink->height / HIGH);
                patch[k] = (float)(a[0] + a[1] + a[ink->height] + a[ink->height + 1] > 1.4F);
            }
        }
    }
    cr_arena_reset(&scratch);
}

static void train(nn_belief *net, const patches *all, cr_random *random) {
    nn_weights *weights = &net->weights;
    nn_moments moments = {CR_ZEROS(&kept, float, weights->total),
                          CR_ZEROS(&kept, float, weights->total)};
    for (int step = 1; step <= STEPS; step++) {
        float *batch = CR_TAKE(&scratch, float, BATCH *PIXELS);
        float *gradients = CR_ZEROS(&scratch, float, weights->total);
        for (int i = 0; i < BATCH; i++) {
            memcpy(batch + i * PIXELS, all->pixels + cr_below(random, all->count) * PIXELS,
                   sizeof(float) * PIXELS);
        }
        nn_wake_sleep(net, batch, BATCH, SAMPLES, gradients, random, &scratch);
        for (int i = 0; i < weights->count; i++) {
            nn_update(&weights->parameters[i], gradients, &moments,
                      &(nn_step){NN_ADAM, 0.003F * (1 - (float)step / STEPS), 0.9F, 0, step},
                      &scratch);
        }
        cr_arena_reset(&scratch);
    }
}

int main(int argc, char **argv) {
    static nn_belief net;
    static cr_dataset training, test;
    cr_error error = {"usage: belief_trial TRAIN.csv TEST.csv"};
    cr_reader *reader =
        argc == 3 ? cr_reader_open(&(checkread_options){.field = CHECKREAD_DIGITS}, &error)
                  : nullptr;
    if (!reader || !cr_dataset_add(&training, argv[1], false, &error) ||
        !cr_dataset_add(&test, argv[2], false, &error)) {
        errx(1, "%s", error.message);
    }
    patches all = {0, CR_TAKE(&kept, float, (size_t)training.count * MAX_CHARACTERS * PIXELS)};
    for (int i = 0; i < training.count; i++) {
        cut_characters(reader, &training.examples[i], &all);
    }
    cr_random random = {1};
    nn_belief_build(&net, (int[]){PIXELS, 100, 50}, 3, &random);
    nn_weights_accelerate(&net.weights, true);
    train(&net, &all, &random);

    cr_outcome *outcomes = CR_TAKE(&kept, cr_outcome, test.count);
    float *doubts = CR_TAKE(&kept, float, test.count),
          *surprises = CR_ZEROS(&kept, float, test.count);
    for (int i = 0; i < test.count; i++) {
        checkread_item item;
        cr_image image;
        outcomes[i] = cr_evaluate_one(reader, &test.examples[i], &item, &image, &scratch, nullptr);
        doubts[i] = logf(1.000001F - outcomes[i].marks[CHECKREAD_DIGITS].confidence);
        all.count = 0;
        cut_characters(reader, &test.examples[i], &all);
        for (int k = 0; k < all.count; k++) {
            double likelihood = nn_belief_likelihood(&net, all.pixels + k * PIXELS, 1, TEST_SAMPLES,
                                                     &random, &scratch);
            surprises[i] = cr_maxf(surprises[i], (float)-likelihood);
        }
    }
    printf(
        "| log doubt added for each nat | read at 1%% misread | at 3%% |\n| --- | --- | --- |\n");
    const float weights[] = {0, 0.005F, 0.01F, 0.02F, 0.05F};
    for (const float *weight = weights; weight < weights + CR_COUNT(weights); weight++) {
        for (int i = 0; i < test.count; i++) { // only the order counts
            outcomes[i].marks[CHECKREAD_DIGITS].confidence = -(doubts[i] + *weight * surprises[i]);
        }
        printf("| %g |", *weight);
        for (int percent = 1; percent <= 3; percent += 2) {
            printf(" %.1f%% |", 100 * cr_read_rate_at(outcomes, test.count, CHECKREAD_DIGITS,
                                                      percent / 100.0, &scratch)
                                          .value);
        }
        printf("\n");
    }
    cr_reader_free(reader);
    return 0;
}
