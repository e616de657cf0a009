#include "pipeline/stages/decide.h"

#include "base/common.h"
#include "pipeline/checkread.h"

constexpr double LEAST_DOUBT = 1e-3; // no pair of readings is surer than this
constexpr float LEAST_SIDE = -40;    // stands for a value that a side's search did not find

// A side bears a value out if it is this close to the side's own best, and not lost in garbage.
constexpr float NEAR_BEST = -2.3F;
constexpr float READABLE = -5;
// Expected scribbles on a side. A suspected one stops a check, but hides no other reason.
constexpr float STRUCK = 0.5F;
constexpr float SUSPECTED = 0.2F;

// In double precision: a confidence near 1 is told by what it lacks.
static double probability(double score) {
    return exp(score);
}

typedef struct {
    double masses[CR_SIDES]; // of all candidates, on each side
    double differ, unread, agree;
} scores;

static double agreement(const float *weights, const cr_candidate *candidate) {
    return probability(
        cr_minf(weights[CR_DECISION_AGREEMENT] +
                    weights[CR_DECISION_COURTESY_TRUST] * candidate->sides[CR_COURTESY] +
                    weights[CR_DECISION_LEGAL_TRUST] * candidate->sides[CR_LEGAL],
                50));
}

static scores score_outcomes(const float *weights, const cr_joint *joint) {
    scores sums = {};
    double same = 0;
    for (const cr_candidate *c = joint->candidates; c < joint->candidates + joint->count; c++) {
        sums.masses[CR_COURTESY] += probability(c->sides[CR_COURTESY]);
        sums.masses[CR_LEGAL] += probability(c->sides[CR_LEGAL]);
        same += probability(c->sides[CR_COURTESY]) * probability(c->sides[CR_LEGAL]);
        sums.agree += agreement(weights, c);
    }
    double both = sums.masses[CR_COURTESY] * sums.masses[CR_LEGAL];
    sums.differ = fmax(both - same, 0) + LEAST_DOUBT;
    sums.unread = fmax(1 - both, 0);
    return sums;
}

static void add_candidate(cr_joint *joint, const cr_field sides[CR_SIDES], const char *value) {
    for (int i = 0; i < joint->count; i++) {
        if (strcmp(joint->candidates[i].value.text, value) == 0) {
            return;
        }
    }
    cr_candidate *candidate = &joint->candidates[joint->count++];
    memcpy(candidate->value.text, value, strnlen(value, CR_MAX_VALUE - 1));
    for (int side = 0; side < CR_SIDES; side++) {
        candidate->sides[side] = cr_maxf(cr_field_score(&sides[side], value), LEAST_SIDE);
    }
}

cr_joint cr_join(const nn_parameter *weights, const cr_field sides[CR_SIDES], const char *label) {
    cr_joint joint = {};
    for (int side = 0; side < CR_SIDES; side++) {
        for (int i = 0; i < sides[side].reading_count; i++) {
            add_candidate(&joint, sides, sides[side].readings[i].value.text);
        }
    }
    if (label && *label) {
        add_candidate(&joint, sides, label);
    }
    scores sums = score_outcomes(weights->values, &joint);
    double total = sums.agree + sums.differ + sums.unread;
    joint.differ = sums.differ / total;
    joint.unread = sums.unread / total;
    for (int i = 0; i < joint.count; i++) {
        cr_candidate candidate = joint.candidates[i];
        candidate.confidence = agreement(weights->values, &candidate) / total;
        int place = i;
        for (; place > 0 && joint.candidates[place - 1].confidence < candidate.confidence;
             place--) {
            joint.candidates[place] = joint.candidates[place - 1];
        }
        joint.candidates[place] = candidate;
    }
    return joint;
}

float cr_join_backward(const nn_parameter *weights, const cr_joint *joint, cr_field sides[CR_SIDES],
                       const char *label, float scale, float *gradients) {
    static const int TRUST[CR_SIDES] = {CR_DECISION_COURTESY_TRUST, CR_DECISION_LEGAL_TRUST};
    scores sums = score_outcomes(weights->values, joint);
    double apart = sums.differ + sums.unread, right = joint->differ + joint->unread;
    // The slope of the loss in `apart`, which is 1 less the chance that both sides say the same.
    double apart_slope = 1 / (sums.agree + apart) - (*label ? 0 : 1 / apart);
    float *own = gradients + weights->offset;
    for (const cr_candidate *c = joint->candidates; c < joint->candidates + joint->count; c++) {
        bool labelled = strcmp(c->value.text, label) == 0;
        double slope = c->confidence - labelled,
               same = probability(c->sides[0]) * probability(c->sides[1]);
        right = labelled ? c->confidence : right;
        own[CR_DECISION_AGREEMENT] += (float)(scale * slope);
        for (int side = 0; side < CR_SIDES; side++) {
            own[TRUST[side]] += (float)(scale * slope * c->sides[side]);
            float back =
                (float)(scale * (slope * weights->values[TRUST[side]] - apart_slope * same));
            if (fabsf(back) > 1e-5F && c->sides[side] > LEAST_SIDE) {
                cr_field_outcome_backward(&sides[side], c->value.text, back, gradients);
            }
        }
    }
    return (float)-log(right);
}

unsigned cr_review_reasons(const cr_joint *joint, const cr_field sides[CR_SIDES],
                           double threshold) {
    static const unsigned BLANK[] = {CHECKREAD_REASON_COURTESY_BLANK, CHECKREAD_REASON_LEGAL_BLANK};
    static const unsigned UNREADABLE[] = {CHECKREAD_REASON_COURTESY_UNREADABLE,
                                          CHECKREAD_REASON_LEGAL_UNREADABLE};
    unsigned reasons = 0;
    bool differ = false, suspected = false;
    for (int side = 0; side < CR_SIDES; side++) {
        const cr_field *field = &sides[side];
        cr_transcript transcript = cr_field_transcribe(field, nullptr);
        suspected |= transcript.struck > SUSPECTED;
        if (transcript.struck > STRUCK) {
            reasons |= CHECKREAD_REASON_STRUCK_OUT;
        } else if (cr_field_is_blank(field)) {
            reasons |= BLANK[side];
        } else if (cr_field_best_score(field) < READABLE) {
            reasons |= UNREADABLE[side];
        } else {
            differ |= joint->candidates[0].sides[side] < field->readings[0].score + NEAR_BEST;
        }
    }
    if (reasons || differ) {
        return reasons ? reasons : CHECKREAD_REASON_AMOUNTS_DIFFER;
    }
    return (joint->candidates[0].confidence < threshold ? CHECKREAD_REASON_LOW_CONFIDENCE : 0) |
           (suspected ? CHECKREAD_REASON_STRUCK_OUT : 0);
}
