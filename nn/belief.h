// A sigmoid belief net (Neal 1992), with a recognition net that guesses its hidden causes (Hinton,
// Dayan, Frey and Neal 1995). Layer 0 is visible. States are rows of 0s and 1s, one for each case.
#ifndef NN_BELIEF_H
#define NN_BELIEF_H

#include "nn/net.h"

enum { NN_MAX_BELIEF_LAYERS = 8 };

typedef struct {
    int count, sizes[NN_MAX_BELIEF_LAYERS];
    nn_weights weights;
    // Each gives a layer's log odds: from the layer above, or for the top one from nothing; and,
    // for the hidden ones, from the layer below.
    nn_net down[NN_MAX_BELIEF_LAYERS], up[NN_MAX_BELIEF_LAYERS];
} nn_belief;

typedef struct {
    int cases;
    float *layers[NN_MAX_BELIEF_LAYERS];
} nn_states;

// `net` starts as all zeros. False if there are too many layers, or one is too large.
bool nn_belief_build(nn_belief *net, const int *sizes, int count, cr_random *random);

// Ancestral sampling, from the top down.
nn_states nn_belief_dream(const nn_belief *net, int cases, cr_random *random, cr_arena *arena);
// Draws `each` sets of causes for each of `cases` visible rows, from the bottom up.
nn_states nn_belief_guess(const nn_belief *net, const float *visible, int cases, int each,
                          cr_random *random, cr_arena *arena);

typedef enum { NN_GENERATIVE, NN_RECOGNITION } nn_belief_side;

// For each case, the log probability that the side gives its states: p(x, h), or q(h | x).
float *nn_belief_score(const nn_belief *net, nn_belief_side side, const nn_states *states,
                       cr_arena *arena);
// The local rule: a weight's gradient is its parent's state times the child's probability less the
// child's state. Adds that, the gradient of minus the score, times each case's share.
void nn_belief_learn(const nn_belief *net, nn_belief_side side, const nn_states *states,
                     const float *shares, float *gradients, cr_arena *arena);

// Estimates log p(x) by importance sampling, as the mean over the rows; it errs low.
double nn_belief_likelihood(const nn_belief *net, const float *visible, int cases, int samples,
                            cr_random *random, cr_arena *arena);

// Adds the gradients of one round. With one sample it is wake-sleep. With more it is the reweighted
// form (Bornschein and Bengio 2015): the guesses count by their importance, and also teach the
// recognition net. Returns the mean estimate of log p(x).
double nn_wake_sleep(const nn_belief *net, const float *visible, int cases, int samples,
                     float *gradients, cr_random *random, cr_arena *arena);

#endif
