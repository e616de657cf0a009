// Trains a sigmoid belief net on unlabelled images, prints its estimate of the test likelihood, and
// draws what it dreams.
#include "base/common.h"
#include "nn/belief.h"
#include "nn/idx.h"
#include "nn/optimizer.h"

#include <err.h>
#include <getopt.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] =
    "usage: wake_sleep [OPTION...] FOLDER [UNITS...]\n"
    "FOLDER holds train-images-idx3-ubyte.gz and t10k-images-idx3-ubyte.gz.\n"
    "UNITS are the sizes of the hidden layers from the bottom up; default 200.\n"
    "  --epochs N         default 20\n"
    "  --samples N        guesses for each image; more than 1 is reweighted wake-sleep\n"
    "  --test-samples N   for the likelihood; default 500\n"
    "  --dreams FILE.png";

enum { BATCH = 100, DREAMS_ACROSS = 16, DREAMS_DOWN = 6 };
constexpr float RATE = 0.003F;

typedef struct {
    int epochs, samples, test_samples;
    const char *dreams;
    nn_belief net;
    cr_random random;
    cr_arena arena;
} learner;

// A pixel is on with the probability of its grey.
static void binarize(const uint8_t *greys, size_t count, float *pixels, cr_random *random) {
    for (size_t i = 0; i < count; i++) {
        pixels[i] = (float)(greys[i] && cr_chance(random, greys[i] / 255.0F));
    }
}

static void train(learner *l, const nn_idx_set *set) {
    nn_weights *weights = &l->net.weights;
    int size = l->net.sizes[0], steps = cr_max(set->count / BATCH, 1);
    float *batch = CR_TAKE(&l->arena, float, BATCH *size);
    float *gradients = CR_TAKE(&l->arena, float, weights->total);
    nn_moments moments = {CR_ZEROS(&l->arena, float, weights->total),
                          CR_ZEROS(&l->arena, float, weights->total)};
    nn_step step = {NN_ADAM, 0, 0.9F, 0, 0};
    for (int epoch = 0; epoch < l->epochs; epoch++) {
        double likelihood = 0;
        for (int i = 0; i < steps; i++) {
            for (int k = 0; k < BATCH; k++) {
                binarize(nn_idx_image(set, cr_below(&l->random, set->count)), size,
                         batch + k * size, &l->random);
            }
            memset(gradients, 0, sizeof(float) * weights->total);
            likelihood +=
                nn_wake_sleep(&l->net, batch, BATCH, l->samples, gradients, &l->random, &l->arena);
            step.rate = RATE * (1 - (epoch + (float)i / steps) / l->epochs);
            step.number++;
            for (int k = 0; k < weights->count; k++) {
                nn_update(&weights->parameters[k], gradients, &moments, &step, &l->arena);
            }
        }
        fprintf(stderr, "epoch %d: %.1f nats\n", epoch + 1, -likelihood / steps);
    }
}

static void draw_dreams(learner *l, int width, int height) {
    png_image sheet = {.version = PNG_IMAGE_VERSION,
                       .width = DREAMS_ACROSS * width,
                       .height = DREAMS_DOWN * height};
    nn_states dreams = nn_belief_dream(&l->net, DREAMS_ACROSS * DREAMS_DOWN, &l->random, &l->arena);
    uint8_t *pixels = CR_TAKE(&l->arena, uint8_t, sheet.width *sheet.height), *next = pixels;
    for (int y = 0; y < (int)sheet.height; y++) {
        for (int x = 0; x < (int)sheet.width; x++) {
            int dream = y / height * DREAMS_ACROSS + x / width;
            *next++ =
                dreams.layers[0][(dream * height + y % height) * width + x % width] > 0 ? 0 : 255;
        }
    }
    if (!png_image_write_to_file(&sheet, l->dreams, 0, pixels, 0, nullptr)) {
        errx(1, "%s: %s", l->dreams, sheet.message);
    }
}

static int count_in(const char *text) {
    char *end;
    long count = strtol(text, &end, 10);
    if (*end || count < 1 || count > 100000) {
        errx(2, "'%s' is no number from 1 to 100000", text);
    }
    return (int)count;
}

static void parse(learner *l, int argc, char **argv) {
    static const struct option OPTIONS[] = {{"epochs", required_argument, nullptr, 'e'},
                                            {"samples", required_argument, nullptr, 's'},
                                            {"test-samples", required_argument, nullptr, 't'},
                                            {"dreams", required_argument, nullptr, 'd'},
                                            {0}};
    for (int option; (option = getopt_long(argc, argv, "", OPTIONS, nullptr)) != -1;) {
        if (option == '?') {
            errx(2, "%s", USAGE);
        } else if (option == 'd') {
            l->dreams = optarg;
        } else {
            *(option == 'e'   ? &l->epochs
              : option == 's' ? &l->samples
                              : &l->test_samples) = count_in(optarg);
        }
    }
    if (optind == argc || argc - optind > NN_MAX_BELIEF_LAYERS) {
        errx(2, "%s", USAGE);
    }
}

int main(int argc, char **argv) {
    static learner l = {.epochs = 20, .samples = 1, .test_samples = 500};
    parse(&l, argc, argv);
    nn_idx_set training, test;
    cr_error error;
    if (!nn_idx_load(argv[optind], "train", false, &training, &l.arena, &error) ||
        !nn_idx_load(argv[optind], "t10k", false, &test, &l.arena, &error)) {
        errx(1, "%s", error.message);
    }
    int sizes[NN_MAX_BELIEF_LAYERS] = {training.width * training.height, 200};
    for (int i = 1; optind + i < argc; i++) {
        sizes[i] = count_in(argv[optind + i]);
    }
    if (test.width * test.height != sizes[0] ||
        !nn_belief_build(&l.net, sizes, cr_max(argc - optind, 2), &l.random)) {
        errx(1, "%s: the images must be of one size, and no layer may have over 1024 units",
             argv[optind]);
    }
    nn_weights_accelerate(&l.net.weights, true);
    train(&l, &training);
    float *pixels = CR_TAKE(&l.arena, float, (size_t)test.count *sizes[0]);
    binarize(test.pixels, (size_t)test.count * sizes[0], pixels, &(cr_random){1});
    printf("%.1f nats\n",
           -nn_belief_likelihood(&l.net, pixels, test.count, l.test_samples, &l.random, &l.arena));
    if (l.dreams) {
        draw_dreams(&l, training.width, training.height);
    }
    return 0;
}
