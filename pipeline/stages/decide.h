// The decide stage joins figures and words by value. "Both say this" competes, for each candidate,
// with "they say different things" and with "one of them says nothing".
#ifndef PIPELINE_STAGES_DECIDE_H
#define PIPELINE_STAGES_DECIDE_H

#include "pipeline/stages/field.h"

enum { CR_COURTESY, CR_LEGAL, CR_SIDES };

typedef struct {
    cr_value value;
    float sides[CR_SIDES]; // its log probability on each
    double confidence;
} cr_candidate;

typedef struct {
    int count;
    cr_candidate candidates[CR_SIDES * CR_MAX_READINGS + 1]; // most confident first
    double differ, unread;                                   // the other two probabilities
} cr_joint;

// `label` is one more candidate, or nullptr.
cr_joint cr_join(const nn_parameter *weights, const cr_field sides[CR_SIDES], const char *label);

// Minus the log probability of `label`, or if that is "", of there being no agreement. Adds
// `scale` times its gradient to the fields' and the weights'.
float cr_join_backward(const nn_parameter *weights, const cr_joint *joint, cr_field sides[CR_SIDES],
                       const char *label, float scale, float *gradients);

// Why the check must go to review, as CHECKREAD_REASON bits: 0 to accept its first candidate.
unsigned cr_review_reasons(const cr_joint *joint, const cr_field sides[CR_SIDES], double threshold);

#endif
