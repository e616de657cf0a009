#include "nn/belief.h"

#include "nn/exponential.h"
#include "nn/loss.h"

#include <stdio.h>
#include <string.h>

static bool build_link(nn_belief *net, nn_net *link, const char *way, int layer, int parents,
                       cr_random *random) {
    char name[NN_MAX_NAME];
    snprintf(name, sizeof name, "%s%d", way, layer);
    if (!nn_net_build(link, name, &(nn_layer_spec)NN_LINEAR(net->sizes[layer], 0), 1, parents,
                      &net->weights)) {
        return false;
    }
    nn_net_randomize(link, random);
    return true;
}

bool nn_belief_build(nn_belief *net, const int *sizes, int count, cr_random *random) {
    bool built = count >= 2 && count <= NN_MAX_BELIEF_LAYERS;
    for (int i = 0; built && i < count; i++) {
        built = sizes[i] >= 1 && sizes[i] <= 1 << 16;
        net->sizes[net->count++] = sizes[i];
    }
    for (int i = 0; built && i < count; i++) {
        built =
            build_link(net, &net->down[i], "down", i, i + 1 < count ? sizes[i + 1] : 1, random) &&
            (!i || build_link(net, &net->up[i], "up", i, sizes[i - 1], random));
    }
    return built;
}

static const nn_net *link_of(const nn_belief *net, nn_belief_side side, int layer) {
    return side == NN_GENERATIVE ? &net->down[layer] : &net->up[layer];
}

static nn_tensor log_odds(const nn_belief *net, nn_belief_side side, int layer,
                          const nn_states *states, nn_trace *trace, cr_arena *arena) {
    int from = side == NN_GENERATIVE ? layer + 1 : layer - 1;
    nn_tensor parents = from < net->count
                            ? (nn_tensor){1, states->cases, net->sizes[from], states->layers[from]}
                            : nn_tensor_zeros(arena, 1, states->cases, 1);
    return nn_net_forward(link_of(net, side, layer), parents, trace, arena);
}

// Turns log odds into states, in place.
CR_VECTORIZED static float *draw(nn_tensor odds, cr_random *random) {
    uint64_t seed = cr_random_bits(random);
    float *restrict values = odds.values;
    for (int i = 0, size = nn_tensor_size(&odds); i < size; i++) {
        cr_random own = {seed + (uint64_t)i}; // with no chain from draw to draw, this vectorizes
        values[i] = (float)cr_chance(&own, nn_logistic(values[i]));
    }
    return values;
}

nn_states nn_belief_dream(const nn_belief *net, int cases, cr_random *random, cr_arena *arena) {
    nn_states states = {.cases = cases};
    for (int i = net->count - 1; i >= 0; i--) {
        states.layers[i] = draw(log_odds(net, NN_GENERATIVE, i, &states, nullptr, arena), random);
    }
    return states;
}

static float *repeat_rows(const float *rows, int count, int size, int times, cr_arena *arena) {
    float *repeated = CR_TAKE(arena, float, (size_t)count * times * size);
    for (int i = 0; i < count * times; i++) {
        memcpy(repeated + (size_t)i * size, rows + (size_t)(i / times) * size,
               sizeof(float) * size);
    }
    return repeated;
}

nn_states nn_belief_guess(const nn_belief *net, const float *visible, int cases, int each,
                          cr_random *random, cr_arena *arena) {
    nn_states states = {cases * each, {repeat_rows(visible, cases, net->sizes[0], each, arena)}};
    for (int i = 1; i < net->count; i++) {
        states.layers[i] = draw(log_odds(net, NN_RECOGNITION, i, &states, nullptr, arena), random);
    }
    return states;
}

// Sums state * odds - log(1 + exp(odds)). The factors are at most 2, so that one log serves many.
CR_VECTORIZED static float row_score(const float *odds, const float *states, int size) {
    enum { RUN = 96 };
    float score = 0;
    for (int first = 0; first < size; first += RUN) {
        float product = 1;
        int end = cr_min(first + RUN, size);
#pragma omp simd reduction(+ : score) reduction(* : product)
        for (int i = first; i < end; i++) {
            score += states[i] * odds[i] - cr_maxf(odds[i], 0);
            product *= 1 + nn_exp(-fabsf(odds[i]));
        }
        score -= logf(product);
    }
    return score;
}

float *nn_belief_score(const nn_belief *net, nn_belief_side side, const nn_states *states,
                       cr_arena *arena) {
    float *scores = CR_ZEROS(arena, float, states->cases);
    cr_arena_mark mark = cr_arena_here(arena);
    for (int layer = side == NN_RECOGNITION; layer < net->count; layer++) {
        const float *odds = log_odds(net, side, layer, states, nullptr, arena).values;
        for (int i = 0, size = net->sizes[layer]; i < states->cases; i++) {
            scores[i] += row_score(odds + i * size, states->layers[layer] + i * size, size);
        }
        cr_arena_rewind(arena, mark);
    }
    return scores;
}

CR_VECTORIZED void nn_belief_learn(const nn_belief *net, nn_belief_side side,
                                   const nn_states *states, const float *shares, float *gradients,
                                   cr_arena *arena) {
    cr_arena_mark mark = cr_arena_here(arena);
    for (int layer = side == NN_RECOGNITION; layer < net->count; layer++) {
        nn_trace trace;
        float *restrict odds = log_odds(net, side, layer, states, &trace, arena).values;
        const float *restrict children = states->layers[layer];
        for (int i = 0, size = net->sizes[layer]; i < states->cases; i++) {
            for (int k = i * size; k < (i + 1) * size; k++) {
                odds[k] = shares[i] * (nn_logistic(odds[k]) - children[k]);
            }
        }
        nn_net_backward(link_of(net, side, layer), &trace, odds, gradients, false, arena);
        cr_arena_rewind(arena, mark);
    }
}

// Gives each guess its importance, which sums to 1 / cases for each case, and returns the mean log
// of the mean of p / q.
static double weigh(const nn_belief *net, const nn_states *guesses, int cases, float *shares,
                    cr_arena *arena) {
    const float *p = nn_belief_score(net, NN_GENERATIVE, guesses, arena);
    const float *q = nn_belief_score(net, NN_RECOGNITION, guesses, arena);
    int each = guesses->cases / cases;
    double sum = 0;
    for (int first = 0; first < guesses->cases; first += each) {
        for (int i = first; i < first + each; i++) {
            shares[i] = p[i] - q[i];
        }
        nn_log_softmax(shares + first, each);
        sum += p[first] - q[first] - shares[first] - log((double)each);
        for (int i = first; i < first + each; i++) {
            shares[i] = nn_exp(cr_maxf(shares[i], -30)) / cases; // no denormal gradients
        }
    }
    return sum / cases;
}

double nn_belief_likelihood(const nn_belief *net, const float *visible, int cases, int samples,
                            cr_random *random, cr_arena *arena) {
    double sum = 0;
    cr_arena_mark mark = cr_arena_here(arena);
    for (int i = 0; i < cases; i++) {
        nn_states guesses =
            nn_belief_guess(net, visible + (size_t)i * net->sizes[0], 1, samples, random, arena);
        sum += weigh(net, &guesses, 1, CR_TAKE(arena, float, samples), arena);
        cr_arena_rewind(arena, mark);
    }
    return sum / cases;
}

double nn_wake_sleep(const nn_belief *net, const float *visible, int cases, int samples,
                     float *gradients, cr_random *random, cr_arena *arena) {
    cr_arena_mark mark = cr_arena_here(arena);
    nn_states guesses = nn_belief_guess(net, visible, cases, samples, random, arena);
    float *shares = CR_TAKE(arena, float, guesses.cases);
    double likelihood = weigh(net, &guesses, cases, shares, arena);
    nn_belief_learn(net, NN_GENERATIVE, &guesses, shares, gradients, arena);
    if (samples > 1) {
        nn_belief_learn(net, NN_RECOGNITION, &guesses, shares, gradients, arena);
    }
    nn_states dreams = nn_belief_dream(net, cases, random, arena);
    for (int i = 0; i < cases; i++) {
        shares[i] = 1.0F / cases;
    }
    nn_belief_learn(net, NN_RECOGNITION, &dreams, shares, gradients, arena);
    cr_arena_rewind(arena, mark);
    return likelihood;
}
