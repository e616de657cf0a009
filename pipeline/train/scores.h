// Outcomes summed into figures, each with the interval that chance leaves around it.
#ifndef PIPELINE_TRAIN_SCORES_H
#define PIPELINE_TRAIN_SCORES_H

#include "pipeline/train/evaluate.h"

// Counts among the labelled examples. The amount's `right` and read rate are shares of `payable`.
typedef struct {
    int labelled, right;
    int payable; // labelled and not blank
    int accepted, accepted_wrong;
    int accepted_blank; // of the wrong ones, those whose label is "none"
    long edits, length;
} cr_field_scores;

cr_field_scores cr_score_field(const cr_outcome *outcomes, int count, checkread_field_kind kind);

// A share and its 95% interval. All three are NaN where there is nothing to take a share of.
typedef struct {
    double value, low, high;
} cr_share;

// With Wilson's interval.
cr_share cr_share_of(long count, long total);
// The fewest accepted checks, none of them wrong, whose interval lies below this misread rate.
int cr_checks_to_prove(double misread_rate);

// With a bootstrap interval over the examples, since the errors within one line come together.
cr_share cr_character_errors(const cr_outcome *outcomes, int count, checkread_field_kind kind,
                             cr_arena *arena);

// The amounts that one threshold would accept.
typedef struct {
    float threshold;
    int right, wrong;
} cr_curve_point;

// One point for each confidence that an eligible amount has, from the highest down.
typedef struct {
    int count, payable;
    cr_curve_point *points;
} cr_curve;

cr_curve cr_read_curve(const cr_outcome *outcomes, int count, cr_arena *arena);

// The best read rate of any threshold that misreads no more than this share of what it accepts.
// The bootstrap interval picks the threshold anew in each draw.
cr_share cr_read_rate_at(const cr_outcome *outcomes, int count, checkread_field_kind kind,
                         double misread_rate, cr_arena *arena);

#endif
