#include "base/common.h"
#include "nn/archive.h"
#include "nn/exponential.h"
#include "nn/lanes_products.h"
#include "nn/loss.h"
#include "nn/net.h"
#include "nn/optimizer.h"
#include "tests/unit/gradient.h"
#include "tests/unit/unit.h"

// A net, an input, and the loss: the output's product with fixed random numbers.
typedef struct {
    nn_weights weights;
    nn_net net;
    cr_arena arena;
    nn_tensor input, output;
    float *probe, *gradients, *input_gradient;
} bench;

static double probed(void *context) {
    bench *b = context;
    nn_tensor output = nn_net_forward(&b->net, b->input, nullptr, &b->arena);
    double sum = 0;
    for (int i = 0; i < nn_tensor_size(&output); i++) {
        sum += (double)output.values[i] * b->probe[i];
    }
    return sum;
}

// Multiples of 1/128 that reach from `low` to `high` of them, which every arithmetic holds exactly.
// Some stretches are small, as a net's numbers are, and others would overflow a narrow sum.
static void fill_exact(float *values, int count, int low, int high, cr_random *random) {
    for (int i = 0, shrink = 1; i < count; i++) {
        shrink = i % 512 ? shrink : 1 << cr_below(random, 5);
        int number = (low + cr_below(random, high - low + 1)) / shrink;
        values[i] = (float)(i ? number : high) / 128;
    }
}

// With `exact` an arithmetic, one layer runs in `used` on numbers that `exact` need not round.
static bench *run(const nn_layer_spec *specs, int count, nn_tensor shape, nn_arithmetic exact,
                  nn_arithmetic used) {
    bench *b = calloc(1, sizeof *b);
    cr_random random = {7};
    bool shorts = exact == NN_HALVES && nn_signed_limit(NN_HALVES);
    int limit = nn_signed_limit(shorts ? NN_HALVES : NN_BYTES);
    ck_assert(nn_net_build(&b->net, "net", specs, count, shape.channels, &b->weights));
    for (nn_parameter *p = b->weights.parameters; p < b->weights.parameters + b->weights.count;
         p++) {
        nn_parameter_randomize(p, 1 / sqrtf(p->rows), &random);
    }
    b->input = nn_tensor_new(&b->arena, shape.width, shape.height, shape.channels);
    fill_normal(b->input.values, nn_tensor_size(&shape), 1, &random);
    if (exact) {
        nn_parameter *weight = b->net.layers[0].weight;
        fill_exact(weight->values, nn_parameter_size(weight), -limit, limit, &random);
        fill_exact(b->input.values, nn_tensor_size(&shape), 0, shorts ? limit : 255, &random);
        b->net.layers[0].bias->values[0] = 1e4F; // no rectifier stops the gradient's peak
        weight->coarsest = used;
        nn_weights_accelerate(&b->weights, true);
    }
    nn_trace trace;
    b->output = nn_net_forward(&b->net, b->input, &trace, &b->arena);
    int size = nn_tensor_size(&b->output);
    b->probe = CR_TAKE(&b->arena, float, size);
    fill_normal(b->probe, size, 1, &random);
    if (exact) {
        fill_exact(b->probe, size, -limit, limit, &random);
    }
    b->gradients = CR_ZEROS(&b->arena, float, b->weights.total);
    float *gradient = memcpy(CR_TAKE(&b->arena, float, size), b->probe, sizeof(float) * size);
    b->input_gradient = nn_net_backward(&b->net, &trace, gradient, b->gradients, true, &b->arena);
    return b;
}

static void finish(bench *b) {
    cr_arena_free(&b->arena);
    nn_weights_free(&b->weights);
    free(b);
}

static void check_gradients(const nn_layer_spec *specs, int count, nn_tensor shape) {
    bench *b = run(specs, count, shape, 0, 0);
    ck_assert(assert_gradient("input", probed, b, b->input.values, b->input_gradient,
                              nn_tensor_size(&shape), 4e-3F, 0.02) > 0);
    for (nn_parameter *p = b->weights.parameters; p < b->weights.parameters + b->weights.count;
         p++) {
        ck_assert(assert_gradient(p->name, probed, b, p->values, b->gradients + p->offset,
                                  nn_parameter_size(p), 2e-3F, 0.02) > 0);
    }
    finish(b);
}

START_TEST(every_brick_matches_finite_differences) {
    const nn_layer_spec bricks[] = {
        NN_LINEAR(5, 0),
        NN_TIME_DELAY(3, NN_RESIDUAL | NN_RECTIFY, 2),
        {NN_CONVOLUTION, 4, NN_RECTIFY, NN_THREE(2, 1), NN_THREE(1, 2)},
        NN_POOL(NN_MAX_POOL, 2),
        NN_POOL(NN_MEAN_POOL, 3),
        NN_ACTIVATION(NN_RELU),
        NN_ACTIVATION(NN_TANH),
        NN_ACTIVATION(NN_SIGMOID),
        NN_PROTOTYPES(4),
    };
    for (int i = 0; i < CR_COUNT(bricks); i++) {
        check_gradients(&bricks[i], 1, (nn_tensor){7, 6, 3, nullptr});
    }
    check_gradients(bricks + 1, 3, (nn_tensor){9, 6, 3, nullptr});
}
END_TEST

static nn_axis random_axis(bool keeps_shape, cr_random *random) {
    nn_axis axis = {1 + cr_below(random, 5), 1 + cr_below(random, 3), 1 + cr_below(random, 2), 0};
    if (keeps_shape) {
        axis.size |= 1;
        axis.stride = 1;
    }
    int most = (nn_axis_reach(axis) - 1) / 2;
    axis.padding = keeps_shape ? most : cr_below(random, most + 1);
    return axis;
}

static int count_misses(const float *a, const float *b, int count) {
    float rounding = 1 + nn_peak(a, count) / 100;
    int misses = 0;
    for (int i = 0; i < count; i++) {
        misses += !(fabsf(a[i] - b[i]) <= 1e-4F * (rounding + fabsf(a[i])));
    }
    return misses;
}

static void assert_close(const float *a, const float *b, int count) {
    ck_assert_int_eq(count_misses(a, b, count), 0);
}

// Of some three million numbers, a stray one may pass the AVX2 kernel's test for wrapped sums.
START_TEST(vector_kernels_match_the_plain_path) {
    cr_random random = {3};
    int misses = 0;
    for (int trial = 0; trial < 300; trial++) {
        nn_arithmetic arithmetic = trial % 3 ? NN_BYTES : NN_HALVES;
        int group = (int)arithmetic;
        bool residual = cr_chance(&random, 0.3F);
        nn_tensor shape = {9 + cr_below(&random, 30), 9 + cr_below(&random, 12),
                           trial % 4 ? group * (1 + cr_below(&random, 12)) : 1, nullptr};
        nn_layer_spec spec = {NN_CONVOLUTION,
                              residual ? shape.channels : group * (1 + cr_below(&random, 25)),
                              residual ? NN_RESIDUAL : 0, random_axis(residual, &random),
                              random_axis(residual, &random)};
        spec.fused |= trial % 5 ? 0 : NN_RECTIFY;
        bench *plain = run(&spec, 1, shape, arithmetic, NN_FLOATS);
        bench *fast = run(&spec, 1, shape, arithmetic, arithmetic);
        misses +=
            count_misses(plain->output.values, fast->output.values, nn_tensor_size(&plain->output));
        misses += count_misses(plain->input_gradient, fast->input_gradient, nn_tensor_size(&shape));
        misses += count_misses(plain->gradients, fast->gradients, (int)plain->weights.total);
        finish(plain);
        finish(fast);
    }
    ck_assert_int_le(misses, 2);
}
END_TEST

// One lane holds the sample. The others hold noise, and get no gradient.
START_TEST(a_lane_matches_the_plain_path) {
    cr_random random = {5};
    for (int trial = 0; trial < 60; trial++) {
        bool residual = cr_chance(&random, 0.3F);
        nn_tensor shape = {9 + cr_below(&random, 5), 9 + cr_below(&random, 5),
                           1 + cr_below(&random, 8), nullptr};
        nn_layer_spec spec = {NN_CONVOLUTION, residual ? shape.channels : 1 + cr_below(&random, 20),
                              (residual ? NN_RESIDUAL : 0) | (trial % 2 ? NN_RECTIFY : 0),
                              random_axis(residual, &random), random_axis(residual, &random)};
        spec = trial % 10 ? spec : (nn_layer_spec)NN_PROTOTYPES(spec.outputs);
        bench *b = run(&spec, 1, shape, NN_FLOATS, NN_FLOATS);
        int lane = trial % NN_LANES, inputs = nn_tensor_size(&shape),
            outputs = nn_tensor_size(&b->output);
        nn_tensor batch =
            nn_tensor_new(&b->arena, shape.width, shape.height, shape.channels * NN_LANES);
        fill_normal(batch.values, nn_tensor_size(&batch), 1, &random);
        nn_lane_put(batch.values, lane, b->input.values, inputs);
        float *slopes = CR_ZEROS(&b->arena, float, outputs *NN_LANES);
        float *gradients = CR_ZEROS(&b->arena, float, b->weights.total);
        float *one = CR_TAKE(&b->arena, float, inputs + outputs);
        nn_lane_put(slopes, lane, b->probe, outputs);
        nn_trace trace;
        nn_net_use_lanes(&b->net);
        nn_lane_get(nn_net_forward(&b->net, batch, &trace, &b->arena).values, lane, one, outputs);
        assert_close(b->output.values, one, outputs);
        nn_lane_get(nn_net_backward(&b->net, &trace, slopes, gradients, true, &b->arena), lane, one,
                    inputs);
        assert_close(b->input_gradient, one, inputs);
        assert_close(b->gradients, gradients, (int)b->weights.total);
        finish(b);
    }
}
END_TEST

// The test above sees only the tiles that this CPU uses.
START_TEST(wide_and_narrow_tiles_agree) {
    enum { PLACES = 7, ROWS = 13, SIZE = PLACES * ROWS * NN_LANES };
    alignas(64) static float from[SIZE], to[2][SIZE], weights[ROWS * ROWS], sums[2][ROWS * ROWS];
    int places[PLACES], rows[ROWS];
    for (int i = 0; i < PLACES * ROWS; i++) {
        places[i / ROWS] = i / ROWS * ROWS;
        rows[i % ROWS] = i % ROWS;
    }
    fill_normal(from, SIZE, 1, &(cr_random){1});
    fill_normal(weights, ROWS * ROWS, 0.3F, &(cr_random){2});
    for (int wide = 0; wide < 2; wide++) {
        const nn_lane_products *products = wide ? &nn_lanes_wide : &nn_lanes_narrow;
        nn_lane_matrix a = {from, places, rows, PLACES, ROWS};
        nn_lane_matrix b = {to[wide], places, rows, PLACES, ROWS};
        products->mix((nn_mixing){b, a, weights, 1, ROWS});
        products->correlate(a, b, sums[wide]);
    }
    ck_assert_float_ne(sums[0][ROWS * ROWS - 1], 0);
    assert_close(to[0], to[1], SIZE);
    assert_close(sums[0], sums[1], ROWS * ROWS);
}
END_TEST

START_TEST(small_gradients_survive_bytes_on_average) {
    enum { COUNT = 20000 };
    static float values[COUNT];
    static uint8_t bytes[COUNT];
    cr_random random = {9};
    for (int trial = 0; trial < 4 && nn_arithmetic_available(NN_BYTES); trial++) {
        float sign = trial % 2 ? 1 : -1;
        float taken_off = trial < 2 ? 0 : 256; // a difference of large numbers ends in zeros
        double sum = 0;
        for (int i = 0; i < COUNT; i++) {
            values[i] = sign * (cr_uniform(&random, 0, 0.2F) + taken_off - taken_off);
        }
        nn_round_to_bytes(values, COUNT, 1, 128, bytes);
        for (int i = 0; i < COUNT; i++) {
            sum += bytes[i] - 128;
        }
        ck_assert_double_eq_tol(sum / COUNT, sign * 0.1, 0.01);
    }
}
END_TEST

// Like a softmax's: the numbers add up to 0, and all but one are far below its last bit.
START_TEST(a_gradient_of_many_tiny_numbers_stays_balanced) {
    enum { ROWS = 400, CLASSES = 92 };
    for (nn_arithmetic arithmetic = NN_HALVES; arithmetic <= NN_BYTES; arithmetic *= 2) {
        bench *b = run(&(nn_layer_spec)NN_LINEAR(CLASSES, 0), 1, (nn_tensor){ROWS, 1, 4, nullptr},
                       arithmetic, arithmetic);
        cr_random random = {2};
        float *slopes = CR_ZEROS(&b->arena, float, ROWS *CLASSES);
        for (int i = 0; i < ROWS * CLASSES; i++) {
            b->input.values[i % (4 * ROWS)] = 1;
            slopes[i] += cr_uniform(&random, 0, 1e-3F);
            slopes[0] -= i ? slopes[i] : slopes[0];
        }
        float large = -slopes[0], sum = 0;
        float *gradients = CR_ZEROS(&b->arena, float, b->weights.total);
        nn_trace trace;
        nn_net_forward(&b->net, b->input, &trace, &b->arena);
        nn_net_backward(&b->net, &trace, slopes, gradients, false, &b->arena);
        for (int c = 0; c < CLASSES; c++) {
            sum += gradients[b->net.layers[0].weight->offset + c];
        }
        ck_assert_float_lt(fabsf(sum), large / 2);
        finish(b);
    }
}
END_TEST

START_TEST(a_convolution_sums_its_window) {
    bench *b = run(&(nn_layer_spec)NN_TIME_DELAY(1, 0, 2), 1, (nn_tensor){5, 1, 1, nullptr}, 0, 0);
    memcpy(b->input.values, (float[]){1, 2, 3, 4, 5}, 5 * sizeof(float));
    memcpy(b->net.layers[0].weight->values, (float[]){100, 10, 1}, 3 * sizeof(float));
    b->net.layers[0].bias->values[0] = 0.5F;
    assert_close(nn_net_forward(&b->net, b->input, nullptr, &b->arena).values,
                 (float[]){13.5F, 24.5F, 135.5F, 240.5F, 350.5F}, 5);
    finish(b);
}
END_TEST

enum { SCORES = 6 };

static double all_losses_with(const float *scores, float *gradient) {
    float normalized[SCORES], back[SCORES] = {0, 2, 0, -1};
    nn_log_softmax(memcpy(normalized, scores, sizeof normalized), SCORES);
    nn_log_softmax_backward(normalized, back, SCORES);
    memcpy(gradient, back, sizeof back);
    return 2 * normalized[1] - normalized[3] + nn_class_loss(scores, SCORES, 2, 1, gradient) +
           nn_perceptron_loss(scores, SCORES, 3, 1, gradient) +
           2 * nn_squared_loss(scores, (float[]){1, 0, -1}, 3, 2, gradient) +
           3 * nn_logistic_loss(scores[0], 0.25F, 3, &gradient[0]) +
           nn_huber_loss(scores[4], 9, 1, 1, &gradient[4]) +
           nn_huber_loss(scores[5], 0.1F, 5, 1, &gradient[5]);
}

static double all_losses(void *scores) {
    return all_losses_with(scores, (float[SCORES]){0});
}

START_TEST(losses_match_finite_differences) {
    float scores[SCORES], gradient[SCORES];
    fill_normal(scores, SCORES, 1, &(cr_random){5});
    all_losses_with(scores, gradient);
    assert_gradient("losses", all_losses, scores, scores, gradient, SCORES, 1e-2F, 0.005);
    for (int i = -700; i <= 700; i++) {
        ck_assert_float_eq_tol(nn_exp(i / 10.0F) / expf(i / 10.0F), 1, 1e-5F);
    }
}
END_TEST

START_TEST(every_optimizer_finds_a_target) {
    for (int trial = 0; trial < 6; trial++) {
        nn_weights *weights = calloc(1, sizeof *weights);
        nn_parameter *p = nn_weights_add(weights, "a", "b", trial % 2 ? 12 : 4, 6);
        float target[72], gradient[72], mean[72] = {}, square[72] = {};
        fill_normal(target, 72, 1, &(cr_random){1});
        for (int number = 1; number <= 600; number++) {
            for (int i = 0; i < nn_parameter_size(p); i++) {
                gradient[i] = p->values[i] - target[i];
            }
            nn_step step = {(nn_rule)(trial / 2), 0.1F * (1 - number / 601.0F), 0.8F, 0, number};
            nn_update(p, gradient, &(nn_moments){mean, square}, &step, &weights->memory);
        }
        for (int i = 0; i < nn_parameter_size(p); i++) {
            ck_assert_float_eq_tol(p->values[i], target[i], 0.02F);
        }
        nn_weights_free(weights);
        free(weights);
    }
}
END_TEST

START_TEST(archives_keep_weights_and_show_any_damage) {
    bench *b = run(&(nn_layer_spec)NN_LINEAR(3, 0), 1, (nn_tensor){1, 1, 3, nullptr}, 0, 0);
    nn_parameter *weight = b->net.layers[0].weight;
    float kept[9];
    fill_exact(weight->values, 9, -127, 127, &(cr_random){2});
    memcpy(kept, weight->values, sizeof kept);
    nn_archive_writer writer = {.arena = &b->arena};
    nn_archive_put_weights(&writer, &b->weights, NN_BFLOAT16);
    nn_archive written = nn_archive_finish(&writer), read;
    memset(weight->values, 0, sizeof kept);
    ck_assert(nn_archive_open(&read, written.bytes, written.size, nullptr));
    ck_assert(nn_archive_get(&read, weight));
    ck_assert_mem_eq(weight->values, kept, sizeof kept);
    cr_error error;
    for (size_t at = 0; at < written.size; at++) {
        ck_assert(!nn_archive_open(&read, written.bytes, at, &error));
        ck_assert_ptr_nonnull(strstr(error.message, at ? "cut off" : "empty"));
        writer.bytes[at] ^= 4;
        ck_assert(!nn_archive_open(&read, written.bytes, written.size, &error));
        writer.bytes[at] ^= 4;
    }
    finish(b);
}
END_TEST

UNIT_MAIN(a_lane_matches_the_plain_path, wide_and_narrow_tiles_agree,
          every_brick_matches_finite_differences, vector_kernels_match_the_plain_path,
          small_gradients_survive_bytes_on_average, a_gradient_of_many_tiny_numbers_stays_balanced,
          a_convolution_sums_its_window, losses_match_finite_differences,
          every_optimizer_finds_a_target, archives_keep_weights_and_show_any_damage)
