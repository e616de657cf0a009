// The architecture. Models carry their own, so a change here touches only new ones.
#include "pipeline/train/fresh_model.h"

#include "base/common.h"
#include "pipeline/stages/alphabet.h"
#include "pipeline/stages/locate.h"

enum { PLAIN = NN_RECTIFY, RESIDUAL = NN_RECTIFY | NN_RESIDUAL };

constexpr float FIRST_THRESHOLD = 0.99F;
constexpr float FIGURES_STRETCH = 1.45F;
// Starting biases.
constexpr float RARE_LINE = -5;
constexpr float LIKELY_GAP = 2;

// clang-format off
#define SQUARE(outputs, stride_x, stride_y) \
    {NN_CONVOLUTION, outputs, PLAIN, NN_THREE(stride_x, 1), NN_THREE(stride_y, 1)}
#define REFINE(outputs, dilation_x, dilation_y) \
    {NN_CONVOLUTION, outputs, RESIDUAL, NN_THREE(1, dilation_x), NN_THREE(1, dilation_y)}
#define STEM(outputs, size, stride) \
    {NN_CONVOLUTION, outputs, PLAIN, {size, stride, 1, 2}, {size, stride, 1, 2}}
#define TO_COLUMN(outputs, rows) {NN_CONVOLUTION, outputs, PLAIN, NN_POINT, {rows, 1, 1, 0}}
#define PUT(name, ...) \
    nn_archive_put(writer, name, NN_INT32, (nn_layer_spec[]){__VA_ARGS__}, \
                   (int)sizeof((nn_layer_spec[]){__VA_ARGS__}) / 4)

// `u` is the unit of width: 16 channels at full size.
static void put_architecture(nn_archive_writer *writer, int u) {
    PUT("locator", STEM(2 * u, 8, 4), SQUARE(2 * u, 2, 1), SQUARE(4 * u, 2, 2),
        REFINE(4 * u, 1, 2), REFINE(4 * u, 3, 5), REFINE(4 * u, 8, 9), REFINE(4 * u, 3, 3),
        REFINE(4 * u, 1, 1), NN_LINEAR(6 * u, PLAIN), NN_LINEAR(CR_LOCATOR_CHANNELS, 0));

    nn_archive_put(writer, "writing.shape", NN_INT32, &(cr_line_shape){40, 21, 8}, 3);
    PUT("writing.trunk", STEM(2 * u, 6, 2), REFINE(2 * u, 1, 1), SQUARE(4 * u, 2, 2),
        REFINE(4 * u, 1, 1), SQUARE(6 * u, 1, 2), REFINE(6 * u, 1, 1), TO_COLUMN(12 * u, 5),
        NN_TIME_DELAY(12 * u, RESIDUAL, 1), NN_TIME_DELAY(12 * u, RESIDUAL, 2),
        NN_TIME_DELAY(12 * u, RESIDUAL, 4), NN_TIME_DELAY(12 * u, RESIDUAL, 8),
        NN_TIME_DELAY(12 * u, RESIDUAL, 2), NN_LINEAR(3 * 8 * u, 0));
    PUT("writing.scorer", NN_LINEAR(2, 0));
    PUT("writing.classifier", NN_LINEAR(sizeof CR_WRITING_ALPHABET - 1, 0));

    nn_archive_put(writer, "micr.shape", NN_INT32, &(cr_line_shape){24, 14, 5}, 3);
    PUT("micr.trunk", STEM(2 * u, 6, 2), SQUARE(3 * u, 2, 2), REFINE(3 * u, 1, 1),
        TO_COLUMN(6 * u, 6), NN_TIME_DELAY(6 * u, RESIDUAL, 1), NN_TIME_DELAY(6 * u, RESIDUAL, 3),
        NN_LINEAR(3 * 3 * u, 0));
    PUT("micr.scorer", NN_LINEAR(2, 0));
    PUT("micr.classifier", NN_LINEAR(sizeof CR_MICR_ALPHABET - 1, 0));
}
// clang-format on

static cr_model *open_with_grammars(const nn_archive *archive, bool blank, cr_error *error) {
    cr_arena arena = {};
    cr_grammar grammars[CR_GRAMMAR_KINDS];
    cr_model *model = cr_builtin_grammars(grammars, &arena, error)
                          ? cr_model_open(archive, grammars, blank, error)
                          : nullptr;
    cr_arena_free(&arena);
    return model;
}

cr_model *cr_model_open_for_training(const nn_archive *archive, cr_error *error) {
    return open_with_grammars(archive, false, error);
}

// The last layer starts small, so that the first outputs are its biases.
static float *randomize(nn_net *net, cr_random *random) {
    nn_net_randomize(net, random);
    nn_layer *last = &net->layers[net->count - 1];
    nn_parameter_randomize(last->weight, 0.3F / sqrtf(last->weight->rows), random);
    return last->bias->values;
}

cr_model *cr_model_fresh(cr_model_size size, uint64_t seed, cr_error *error) {
    cr_arena arena = {};
    nn_archive_writer writer = {.arena = &arena};
    put_architecture(&writer, size == CR_FULL_SIZE ? 16 : 4);
    nn_archive_put(&writer, "threshold", NN_FLOAT32, &FIRST_THRESHOLD, 1);
    nn_archive shapes = nn_archive_finish(&writer);
    cr_model *model = open_with_grammars(&shapes, true, error);
    cr_arena_free(&arena);
    if (!model) {
        return nullptr;
    }
    model->figures_stretch = FIGURES_STRETCH;
    cr_random random = cr_random_stream(seed, 0);
    float *locator_bias = randomize(&model->locator, &random);
    for (int kind = 0; kind < CR_LINE_KINDS; kind++) {
        locator_bias[kind] = RARE_LINE;
    }
    cr_recognizer *recognizers[] = {&model->writing, &model->micr};
    for (int i = 0; i < CR_COUNT(recognizers); i++) {
        randomize(&recognizers[i]->trunk, &random);
        randomize(&recognizers[i]->classifier, &random);
        randomize(&recognizers[i]->scorer, &random)[1] = -LIKELY_GAP;
    }
    model->decision->values[CR_DECISION_AGREEMENT] = 6;
    model->decision->values[CR_DECISION_COURTESY_TRUST] = 1;
    model->decision->values[CR_DECISION_LEGAL_TRUST] = 1;
    return model;
}
