// A line while it is being written: upright strokes in sizes, with y up from a straight baseline,
// and the span of each character. Slant, wander, scale and ink come last.
#ifndef PIPELINE_SYNTH_HAND_DRAFT_H
#define PIPELINE_SYNTH_HAND_DRAFT_H

#include "pipeline/synth/hand/glyphs.h"
#include "pipeline/synth/ink.h"

typedef struct {
    const synth_hands *hands;
    const synth_writer *writer;
    cr_random *random;
    cr_arena *arena;
    hand_path body;   // ends where the pen is, so that the next glyph can join it
    hand_path extras; // dots, bars, rules and scribbles
    float radius;     // of the pen in use
    uint8_t shade;
    float x;  // the right edge of what is written
    int last; // the code of the glyph that ends there, or 0 after a gap
    const synth_face *last_face;
    float bearing;                // the room that a font leaves after that glyph
    bool in_capitals;             // the word being written has no small letter
    float height_sum, middle_sum; // over the full-size digits and capitals
    int measured;
    float climb;                         // slope of the line, besides what chance gives it
    float word_swell, word_bounce, lean; // of the word being written
    float shrink;                        // how much smaller each character is than the one before
    float swell, bounce;                 // how far size and level have drifted
    synth_line line;
    int length;  // of the label
    bool spaced; // a space comes before the next label
} hand_draft;

// Where and how one glyph is to be drawn.
typedef struct {
    float scale, base; // height, and level of the foot
    float flatten;     // scales the height of a small letter's body alone
    float widen;       // a share of the width to add
    float gap;         // from the glyph before
    float joining;     // chance of a ligature from it
    float cell;        // if not 0, the glyph is centred in a cell this wide
    bool measures;     // the glyph counts towards the size of the line
} hand_slot;

typedef struct {
    float left, right;
} hand_span;

// What the writer does the same way each time; `topic` is a character's code or a hand_topic.
typedef enum {
    HAND_TOPIC_CENTS = HAND_CODES,
    HAND_TOPIC_RULE,

    HAND_TOPIC_ZEROS,
    HAND_TOPIC_CAPITALS,
    HAND_TOPIC_SHAPE,                                 // and up, one for each code
    HAND_TOPIC_SIGNS = HAND_TOPIC_SHAPE + HAND_CODES, // likewise
    HAND_TOPIC_SIZES = HAND_TOPIC_SIGNS + HAND_CODES,
} hand_topic;

static inline cr_random hand_habit(const synth_writer *writer, int topic) {
    return cr_random_stream(writer->habits, (uint64_t)topic);
}

// A bell-shaped error of deviation `spread`, for a writer of sloppiness 1; never past 2.5 of them.
static inline float hand_slip(const hand_draft *draft, float spread) {
    float first = cr_uniform(draft->random, -1, 1);
    return 1.22F * spread * draft->writer->sloppiness * (first + cr_uniform(draft->random, -1, 1));
}

// shape.c
hand_span hand_put_glyph(hand_draft *draft, int code, hand_slot slot);

// join.c
// Adds `points`, which are those of `glyph` in their place, joined on with the chance `joining`.
void hand_add_strokes(hand_draft *draft, const synth_face *face, const hand_glyph *glyph, int code,
                      hand_point *points, float joining);
// Finishes the last glyph of a word, so that nothing joins it.
void hand_lift_pen(hand_draft *draft);
// Adds a point with the pen in use to the extras.
void hand_mark(hand_draft *draft, float x, float y, bool starts);

// marks.c
void hand_put_bar(hand_draft *draft, cr_point from, cr_point to);
void hand_put_rule(hand_draft *draft, float length);
void hand_put_wiggle(hand_draft *draft, hand_box box, int humps);
hand_span hand_put_struck(hand_draft *draft, float gap, float cell);

// cents.c: writes the braces that open at `text`, and returns what follows them.
const char *hand_put_cents(hand_draft *draft, const char *text);

// layout.c
hand_draft hand_draft_new(const synth_hands *hands, const synth_writer *writer, cr_random *random,
                          cr_arena *arena);
void hand_label(hand_draft *draft, int code, hand_span span);
// `pitch` and `rule_length` are in sizes.
void hand_lay_out(hand_draft *draft, const char *text, float pitch, float rule_length);

// write.c
void hand_finish(hand_draft *draft, const synth_request *request, synth_ink *ink);

#endif
