// On nets small enough to list every state.
#include "base/common.h"
#include "nn/belief.h"
#include "nn/optimizer.h"
#include "tests/unit/gradient.h"
#include "tests/unit/unit.h"

enum { VISIBLE = 4 };

static cr_arena arena;
static nn_belief net;
static const float SEEN[VISIBLE] = {1, 0, 1, 1};

static void build_at_random(void) {
    cr_random random = {3};
    nn_weights_free(&net.weights);
    net = (nn_belief){};
    ck_assert(nn_belief_build(&net, (int[]){VISIBLE, 3, 2}, 3, &random));
    for (int i = 0; i < net.weights.count; i++) {
        nn_parameter_randomize(&net.weights.parameters[i], 0.8F, &random);
    }
}

// Case n has the bits of n in its hidden units, from the lowest layer up.
static nn_states every_cause_of(const float *visible) {
    nn_states states = {.cases = 1};
    for (int layer = 1; layer < net.count; layer++) {
        states.cases <<= net.sizes[layer];
    }
    for (int layer = 0, bit = -net.sizes[0]; layer < net.count; bit += net.sizes[layer++]) {
        int size = net.sizes[layer];
        states.layers[layer] = CR_TAKE(&arena, float, states.cases *size);
        for (int i = 0; i < states.cases * size; i++) {
            states.layers[layer][i] =
                layer ? (float)(i / size >> (bit + i % size) & 1) : visible[i % size];
        }
    }
    return states;
}

// Returns log p(x), and gives p(h | x) for every cause.
static double exact(const float *visible, float **posterior) {
    nn_states causes = every_cause_of(visible);
    float *scores = *posterior = nn_belief_score(&net, NN_GENERATIVE, &causes, &arena);
    double sum = 0;
    for (int i = 0; i < causes.cases; i++) {
        sum += expf(scores[i]);
    }
    for (int i = 0; i < causes.cases; i++) {
        scores[i] = (float)(expf(scores[i]) / sum);
    }
    return log(sum);
}

static double exact_loss(void *) {
    float *posterior;
    return -exact(SEEN, &posterior);
}

START_TEST(dreams_come_as_often_as_their_probability) {
    enum { DREAMS = 40000 };
    build_at_random();
    nn_states dreams = nn_belief_dream(&net, DREAMS, &(cr_random){1}, &arena);
    int counts[1 << VISIBLE] = {};
    for (const float *x = dreams.layers[0]; x < dreams.layers[0] + DREAMS * VISIBLE; x += VISIBLE) {
        counts[(int)(x[0] + 2 * x[1] + 4 * x[2] + 8 * x[3])]++;
    }
    double total = 0;
    for (int n = 0; n < 1 << VISIBLE; n++) {
        float *posterior;
        double p = exp(exact((float[]){n & 1, n >> 1 & 1, n >> 2 & 1, n >> 3}, &posterior));
        ck_assert_double_eq_tol((double)counts[n] / DREAMS, p, 0.008);
        total += p;
    }
    ck_assert_double_eq_tol(total, 1, 1e-4);
}
END_TEST

START_TEST(the_likelihood_estimate_is_the_exact_one) {
    build_at_random();
    ck_assert_double_eq_tol(nn_belief_likelihood(&net, SEEN, 1, 100000, &(cr_random){2}, &arena),
                            -exact_loss(nullptr), 0.03);
}
END_TEST

START_TEST(the_local_rule_follows_the_exact_gradient) {
    build_at_random();
    float *posterior, *gradients = CR_ZEROS(&arena, float, net.weights.total);
    float *sampled = CR_ZEROS(&arena, float, net.weights.total);
    nn_states causes = every_cause_of(SEEN);
    exact(SEEN, &posterior);
    nn_belief_learn(&net, NN_GENERATIVE, &causes, posterior, gradients, &arena);
    nn_wake_sleep(&net, SEEN, 1, 100000, sampled, &(cr_random){4}, &arena);
    for (const nn_net *link = net.down; link < net.down + net.count; link++) {
        const nn_parameter *parts[] = {link->layers->bias, link->layers->weight};
        for (int i = 0; i < (link + 1 < net.down + net.count ? 2 : 1); i++) {
            const nn_parameter *p = parts[i];
            ck_assert(assert_gradient(p->name, exact_loss, nullptr, p->values,
                                      gradients + p->offset, nn_parameter_size(p), 0.01F,
                                      0.01) > 0.02);
            for (size_t k = p->offset; k < p->offset + nn_parameter_size(p); k++) {
                ck_assert_float_eq_tol(sampled[k], gradients[k], 0.02F);
            }
        }
    }
}
END_TEST

// Two rare causes, either of which sets off one alarm.
START_TEST(one_cause_explains_the_other_away) {
    nn_weights_free(&net.weights);
    net = (nn_belief){};
    ck_assert(nn_belief_build(&net, (int[]){1, 2}, 2, &(cr_random){1}));
    net.down[1].layers->bias->values[0] = net.down[1].layers->bias->values[1] = -4;
    net.down[0].layers->weight->values[0] = net.down[0].layers->weight->values[1] = 12;
    net.down[0].layers->bias->values[0] = -8;
    float *p;
    exact((float[]){1}, &p);
    ck_assert_float_eq_tol(p[1] + p[3], 0.5F, 0.01F);             // the first, given the alarm
    ck_assert_float_eq_tol(p[3] / (p[2] + p[3]), 0.0183F, 1e-3F); // and given the second too
}
END_TEST

START_TEST(wake_sleep_learns_two_patterns) {
    static const float PATTERNS[] = {1, 1, 0, 0, 0, 0, 1, 1};
    for (int samples = 1; samples <= 5; samples += 4) {
        build_at_random();
        cr_random random = {6};
        nn_moments moments = {CR_ZEROS(&arena, float, net.weights.total),
                              CR_ZEROS(&arena, float, net.weights.total)};
        for (int step = 1; step <= 2000; step++) {
            float *gradients = CR_ZEROS(&arena, float, net.weights.total);
            nn_wake_sleep(&net, PATTERNS, 2, samples, gradients, &random, &arena);
            for (int i = 0; i < net.weights.count; i++) {
                nn_update(&net.weights.parameters[i], gradients, &moments,
                          &(nn_step){NN_ADAM, 0.02F, 0.9F, 0, step}, &arena);
            }
        }
        float *posterior; // independent pixels would give each 1/16, and the best is 1/2
        ck_assert_double_gt(
            exp(exact(PATTERNS, &posterior) + exact(PATTERNS + VISIBLE, &posterior)), 0.4 * 0.4);
    }
}
END_TEST

UNIT_MAIN(dreams_come_as_often_as_their_probability, the_likelihood_estimate_is_the_exact_one,
          the_local_rule_follows_the_exact_gradient, one_cause_explains_the_other_away,
          wake_sleep_learns_two_patterns)
