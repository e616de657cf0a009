// Trains a net on an IDX data set, and prints its error on the test set.
#include "base/common.h"
#include "nn/idx.h"
#include "nn/lanes.h"
#include "nn/loss.h"
#include "nn/optimizer.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char USAGE[] =
    "usage: classify [OPTION...] FOLDER\n"
    "FOLDER holds train-images-idx3-ubyte.gz and MNIST's three other files.\n"
    "  --net lenet|modern|time-delay   default lenet\n"
    "  --loss log|perceptron|squared   default log\n"
    "  --epochs N                      default 20\n"
    "  --minutes N                     stop sooner, after this much CPU time\n"
    "  --distort X                     move and bend the inputs; 1 suits digits\n"
    "  --validate SHARE                hold this back, keep its best weights, and stop early\n"
    "  --rate R, --seed N";

enum { MAX_CLASSES = 256, PATIENCE = 10 };

typedef struct {
    const char *net, *loss;
    int epochs;
    float minutes, distort, validate, rate;
    cr_random random;
    cr_arena arena;
    nn_weights weights;
    nn_net layers;
    nn_step step; // with the starting rate
    int batch, classes;
    float smoothing; // share of the log loss's target that is spread over all classes
    nn_tensor shape; // of one input
    bool is_sound;   // rows are channels and columns are time
    bool gives_distances;
} learner;

// clang-format off
#define WINDOW(size) {size, 1, 1, 0}
#define SQUARE(outputs, size, fused) {NN_CONVOLUTION, outputs, fused, WINDOW(size), WINDOW(size)}
#define SAME(outputs, fused) {NN_CONVOLUTION, outputs, fused, NN_THREE(1, 1), NN_THREE(1, 1)}
#define BUILD(l, ...) nn_net_build(&(l)->layers, "net", (nn_layer_spec[]){__VA_ARGS__}, \
    CR_COUNT(((nn_layer_spec[]){__VA_ARGS__})), (l)->shape.channels, &(l)->weights)
// clang-format on

static void build(learner *l, const nn_idx_set *set) {
    const nn_layer_spec tanh = NN_ACTIVATION(NN_TANH), mean = NN_POOL(NN_MEAN_POOL, 2);
    const nn_layer_spec max = NN_POOL(NN_MAX_POOL, 2);
    bool built = false;
    l->step = (nn_step){NN_ADAM, 0.002F, 0.9F, 0.05F, 0};
    l->batch = 2 * NN_LANES;
    if (strcmp(l->net, "lenet") == 0) {
        l->shape = (nn_tensor){32, 32, 1, nullptr};
        l->step = (nn_step){NN_SGD, 0.1F, 0, 2e-4F, 0};
        l->batch = NN_LANES;
        l->gives_distances = true;
        built = BUILD(l, SQUARE(6, 5, 0), tanh, mean, SQUARE(16, 5, 0), tanh, mean,
                      SQUARE(120, 5, 0), tanh, NN_LINEAR(84, 0), tanh, NN_PROTOTYPES(l->classes));
    } else if (strcmp(l->net, "modern") == 0) {
        l->shape = (nn_tensor){28, 28, 1, nullptr};
        l->step = (nn_step){NN_MUON, 0.003F, 0.9F, 0.1F, 0};
        l->batch = 4 * NN_LANES;
        l->smoothing = 0.1F;
        built = BUILD(l, SQUARE(24, 5, NN_RECTIFY), max, SAME(36, NN_RECTIFY),
                      SAME(36, NN_RECTIFY | NN_RESIDUAL), max, SAME(72, NN_RECTIFY),
                      SAME(72, NN_RECTIFY | NN_RESIDUAL), max, SQUARE(120, 3, NN_RECTIFY),
                      NN_LINEAR(l->classes, 0));
    } else if (strcmp(l->net, "time-delay") == 0) {
        l->shape = (nn_tensor){set->width, 1, set->height, nullptr};
        l->is_sound = true;
        const nn_layer_spec halve = {NN_MAX_POOL, 0, 0, {2, 2, 1, 0}, NN_POINT};
        const nn_layer_spec all_time = {NN_MEAN_POOL, 0, 0, WINDOW(set->width / 4), NN_POINT};
        built = BUILD(l, NN_TIME_DELAY(72, NN_RECTIFY, 1), NN_TIME_DELAY(72, NN_RECTIFY, 1), halve,
                      NN_TIME_DELAY(72, NN_RECTIFY, 1), NN_TIME_DELAY(72, NN_RECTIFY, 2), halve,
                      NN_TIME_DELAY(96, NN_RECTIFY, 2), all_time, NN_LINEAR(l->classes, 0));
    }
    if (!built) {
        errx(2, "there is no net '%s' for inputs of this size", l->net);
    }
    l->step.rate = l->rate > 0 ? l->rate : l->step.rate;
    nn_net_randomize(&l->layers, &l->random);
    nn_net_use_lanes(&l->layers);
}

// Between pixels, and beyond the edge, where the edge goes on.
static float grey_at(const nn_idx_set *set, const uint8_t *image, float x, float y) {
    x = cr_clampf(x, 0, set->width - 1);
    y = cr_clampf(y, 0, set->height - 1);
    int left = (int)x, right = cr_min(left + 1, set->width - 1);
    const uint8_t *top = image + (int)y * set->width;
    const uint8_t *bottom = image + cr_min((int)y + 1, set->height - 1) * set->width;
    float upper = top[left] + (x - left) * (top[right] - top[left]);
    float lower = bottom[left] + (x - left) * (bottom[right] - bottom[left]);
    return upper + (y - (int)y) * (lower - upper);
}

// Centres the image in its lane, under a random affine map of this strength, with a mean of 0 and a
// variance of 1.
static void present(learner *l, const nn_idx_set *set, int index, float strength, float *lane) {
    float noise[6];
    for (int i = 0; i < CR_COUNT(noise); i++) {
        noise[i] = strength * cr_uniform(&l->random, -1, 1);
    }
    int width = l->shape.width, height = l->shape.height * l->shape.channels;
    float shear = l->is_sound ? 0 : 0.18F, shift = l->is_sound ? 0.03F : 0.07F;
    float sum = 0, square = 0;
    for (int i = 0; i < width; i++) {
        for (int j = 0; j < height; j++) {
            float u = i - (width - 1) / 2.0F, v = j - (height - 1) / 2.0F;
            float x =
                (1 + 0.15F * noise[0]) * u + shear * noise[1] * v + 0.07F * noise[2] * set->width;
            float y = (1 + 2 * shift * noise[3]) * v + shear * noise[4] * u +
                      shift * noise[5] * set->height;
            float grey = grey_at(set, nn_idx_image(set, index), x + (set->width - 1) / 2.0F,
                                 y + (set->height - 1) / 2.0F);
            lane[(i * height + j) * NN_LANES] = grey;
            sum += grey;
            square += grey * grey;
        }
    }
    float mean = sum / (width * height),
          gain = 1 / sqrtf(square / (width * height) - mean * mean + 1);
    for (int i = 0; i < width * height; i++) {
        lane[i * NN_LANES] = (lane[i * NN_LANES] - mean) * gain;
    }
}

static void add_loss(const learner *l, const float *scores, int right, float *gradient) {
    if (strcmp(l->loss, "squared") == 0) {
        float targets[MAX_CLASSES];
        for (int i = 0; i < l->classes; i++) {
            targets[i] = (float)(i == right) - (float)l->gives_distances;
        }
        nn_squared_loss(scores, targets, l->classes, 1.0F / l->batch, gradient);
    } else if (strcmp(l->loss, "perceptron") == 0) {
        nn_perceptron_loss(scores, l->classes, right, 1.0F / l->batch, gradient);
    } else {
        nn_class_loss(scores, l->classes, right, 1.0F / l->batch, gradient);
        for (int i = 0; i < l->classes; i++) {
            gradient[i] += l->smoothing * ((float)(i == right) - 1.0F / l->classes) / l->batch;
        }
    }
}

// Runs up to NN_LANES examples, and counts the mistakes. With `gradients`, it learns from them.
static int run(learner *l, const nn_idx_set *set, const int *indices, int count, float *gradients) {
    cr_arena_mark mark = cr_arena_here(&l->arena);
    nn_tensor input =
        nn_tensor_zeros(&l->arena, l->shape.width, l->shape.height, l->shape.channels * NN_LANES);
    for (int lane = 0; lane < count; lane++) {
        present(l, set, indices[lane], gradients ? l->distort : 0, input.values + lane);
    }
    nn_trace trace;
    nn_tensor output = nn_net_forward(&l->layers, input, &trace, &l->arena);
    float *slopes = CR_ZEROS(&l->arena, float, nn_tensor_size(&output));
    float sign = l->gives_distances ? -0.5F : 1; // the nearest prototype wins
    int mistakes = 0;
    for (int lane = 0; lane < count; lane++) {
        float scores[MAX_CLASSES] = {}, own[MAX_CLASSES] = {};
        int best = 0, right = set->labels[indices[lane]];
        for (int i = 0; i < l->classes; i++) {
            scores[i] = sign * output.values[i * NN_LANES + lane];
            best = scores[i] > scores[best] ? i : best;
        }
        mistakes += best != right;
        add_loss(l, scores, right, own);
        for (int i = 0; i < l->classes; i++) {
            slopes[i * NN_LANES + lane] = sign * own[i];
        }
    }
    if (gradients) {
        nn_net_backward(&l->layers, &trace, slopes, gradients, false, &l->arena);
    }
    cr_arena_rewind(&l->arena, mark);
    return mistakes;
}

static int count_mistakes(learner *l, const nn_idx_set *set, const int *indices, int count,
                          float *gradients) {
    int mistakes = 0;
    for (int first = 0; first < count; first += NN_LANES) {
        mistakes += run(l, set, indices + first, cr_min(NN_LANES, count - first), gradients);
    }
    return mistakes;
}

static int *all_indices(int count, cr_arena *arena) {
    int *indices = CR_TAKE(arena, int, count);
    for (int i = 0; i < count; i++) {
        indices[i] = i;
    }
    return indices;
}

static void shuffle(cr_random *random, int *items, int count) {
    for (int i = 1; i < count; i++) {
        int other = cr_below(random, i + 1), item = items[i];
        items[i] = items[other];
        items[other] = item;
    }
}

static void train(learner *l, const nn_idx_set *set) {
    int *order = all_indices(set->count, &l->arena);
    int held = (int)(l->validate * set->count), count = set->count - held;
    int fewest = held + 1, stale = 0;
    float *gradients = CR_TAKE(&l->arena, float, l->weights.total);
    float *best = CR_TAKE(&l->arena, float, l->weights.total), done = 0;
    nn_moments moments = {CR_ZEROS(&l->arena, float, l->weights.total),
                          CR_ZEROS(&l->arena, float, l->weights.total)};
    nn_step step = l->step;
    shuffle(&l->random, order, set->count);
    for (int epoch = 0; epoch < l->epochs && done < 1 && stale < PATIENCE; epoch++) {
        shuffle(&l->random, order, count);
        int mistakes = 0;
        for (int first = 0; first < count && done < 1; first += l->batch) {
            memset(gradients, 0, sizeof(float) * l->weights.total);
            mistakes +=
                count_mistakes(l, set, order + first, cr_min(l->batch, count - first), gradients);
            step.rate = l->step.rate * (1 - done) * cr_minf((float)++step.number / 100, 1);
            for (int i = 0; i < l->weights.count; i++) {
                nn_parameter *parameter = &l->weights.parameters[i];
                step.rule =
                    l->step.rule == NN_MUON && !nn_suits_muon(parameter) ? NN_ADAM : l->step.rule;
                nn_update(parameter, gradients, &moments, &step, &l->arena);
            }
            done = cr_maxf((epoch + (float)first / count) / l->epochs,
                           (float)clock() / CLOCKS_PER_SEC / 60 / l->minutes);
        }
        int missed = count_mistakes(l, set, order + count, held, nullptr);
        fprintf(stderr, "epoch %d: %d mistakes in training, %d of %d held back\n", epoch + 1,
                mistakes, missed, held);
        stale++;
        if (missed <= fewest) {
            fewest = missed;
            stale = 0;
            nn_weights_get(&l->weights, best);
        }
    }
    nn_weights_set(&l->weights, best);
}

static void parse(learner *l, int argc, char **argv) {
    static const struct option OPTIONS[] = {{"net", required_argument, nullptr, 'n'},
                                            {"loss", required_argument, nullptr, 'l'},
                                            {"epochs", required_argument, nullptr, 'e'},
                                            {"minutes", required_argument, nullptr, 'm'},
                                            {"distort", required_argument, nullptr, 'd'},
                                            {"validate", required_argument, nullptr, 'v'},
                                            {"rate", required_argument, nullptr, 'r'},
                                            {"seed", required_argument, nullptr, 's'},
                                            {0}};
    for (int option; (option = getopt_long(argc, argv, "", OPTIONS, nullptr)) != -1;) {
        float number = option == '?' ? 0 : strtof(optarg, nullptr);
        switch (option) {
        case 'n':
            l->net = optarg;
            break;
        case 'l':
            l->loss = optarg;
            break;
        case 'e':
            l->epochs = (int)cr_clampf(number, 0, 1e6F);
            break;
        case 'm':
            l->minutes = number;
            break;
        case 'd':
            l->distort = number;
            break;
        case 'v':
            l->validate = number;
            break;
        case 'r':
            l->rate = number;
            break;
        case 's':
            l->random.state = (uint64_t)cr_clampf(number, 0, 1e9F);
            break;
        default:
            errx(2, "%s", USAGE);
        }
    }
    bool known =
        !strcmp(l->loss, "log") || !strcmp(l->loss, "perceptron") || !strcmp(l->loss, "squared");
    if (optind != argc - 1 || !known || l->epochs < 1 || !(l->minutes > 0) ||
        !(l->validate >= 0 && l->validate < 1)) {
        errx(2, "%s", USAGE);
    }
}

int main(int argc, char **argv) {
    static learner l = {.net = "lenet", .loss = "log", .epochs = 20, .minutes = INFINITY};
    parse(&l, argc, argv);
    nn_idx_set training, test;
    cr_error error;
    if (!nn_idx_load(argv[optind], "train", true, &training, &l.arena, &error) ||
        !nn_idx_load(argv[optind], "t10k", true, &test, &l.arena, &error)) {
        errx(1, "%s", error.message);
    }
    for (int i = 0; i < training.count; i++) {
        l.classes = cr_max(l.classes, training.labels[i] + 1);
    }
    build(&l, &training);
    train(&l, &training);
    int mistakes =
        count_mistakes(&l, &test, all_indices(test.count, &l.arena), test.count, nullptr);
    printf("%.2f%% error: %d of %d\n", 100.0 * mistakes / test.count, mistakes, test.count);
    return 0;
}
