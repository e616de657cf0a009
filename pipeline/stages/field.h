// One field's graph: its boxes compete with each other and with "absent" by their locator scores,
// and each is segmented, recognized and interpreted. A value's probability is summed over them.
#ifndef PIPELINE_STAGES_FIELD_H
#define PIPELINE_STAGES_FIELD_H

#include "pipeline/stages/interpret.h"
#include "pipeline/stages/locate.h"
#include "pipeline/stages/strip.h"

enum { CR_MAX_LOOKS = 16, CR_MAX_READINGS = 4 };

// One way to cut the field out of the page.
typedef struct {
    cr_box box, second; // `second` is a further line, if its source is not negative
    bool runs_on;       // and this look reads on into it
    cr_cut cut;
    float score;
    float prior; // log probability among the looks and "absent"
    cr_strip strip;
    cr_line line;
    cr_interpretation interpretation;
    float gradient; // of the prior
} cr_look;

typedef struct {
    cr_value value;
    float score; // log probability
} cr_reading;

typedef struct {
    const cr_recognizer *recognizer;
    cr_language language;
    const cr_image *image;
    const cr_located *located; // nullptr for a crop, which is never absent
    bool training;
    float stretch;       // of every look
    cr_cut first_change; // to the first look at each box; training varies it
    cr_arena *arena;

    int look_count;
    cr_look *looks[CR_MAX_LOOKS];
    float absent, garbage; // log probabilities
    float absent_gradient;
    int reading_count;
    cr_reading readings[CR_MAX_READINGS]; // best first
} cr_field;

// Each reads `field`, whose members up to `arena` are set. Training keeps more boxes, since one
// that was not proposed gets no gradient.
void cr_field_read_page(cr_field *field, cr_line_kind kind);
void cr_field_read_crop(cr_field *field, const cr_cut *cut);
// For training: after cr_field_read_page, goes through boxes however unlikely, and adds the first
// that holds this value.
void cr_field_search_page(cr_field *field, cr_line_kind kind, const char *value);
// Adds other scales, shifts and margins of the likeliest look, and a wider search.
void cr_field_look_again(cr_field *field);

static inline float cr_field_best_score(const cr_field *field) {
    return field->reading_count ? field->readings[0].score : FST_NEVER;
}

// The log probability of any value.
float cr_field_score(const cr_field *field, const char *value);

typedef struct {
    const cr_look *look; // nullptr if the field has none
    cr_value text;       // in the recognizer's alphabet
    float struck;        // expected number of scribbled-out characters
} cr_transcript;

// The best path that yields `value`, or the best of all if that is nullptr.
cr_transcript cr_field_transcribe(const cr_field *field, const char *value);

// No box is likely and none reads well, or the likeliest holds no character.
bool cr_field_is_blank(const cr_field *field);

// Adds `scale` times the gradient of an outcome's log probability, and returns that probability:
// the outcome is a value, "" for absent, or nullptr for garbage.
float cr_field_outcome_backward(cr_field *field, const char *outcome, float scale,
                                float *gradients);
// Passes it all on to the weights, and to the locator's cells. Returns the columns that it took.
int cr_field_backward(cr_field *field, bool scores_frozen, bool recognizer_frozen,
                      float *gradients);

#endif
