// Glyphs from outside: scanned characters, single-line fonts and outline fonts.
#ifndef PIPELINE_SYNTH_HAND_SOURCES_H
#define PIPELINE_SYNTH_HAND_SOURCES_H

#include "pipeline/synth/hand/glyphs.h"

enum { HAND_HELD_OUT_EVERY = 10 };

static inline bool hand_is_wanted(const synth_sources *sources, int index) {
    return (index % HAND_HELD_OUT_EVERY == HAND_HELD_OUT_EVERY - 1) == sources->held_out;
}

// Each adds its faces to `hands`, and leaves rubbish in `scratch`.
bool hand_add_scans(synth_hands *hands, const synth_sources *sources, cr_arena *scratch,
                    cr_error *error);
bool hand_add_stroke_fonts(synth_hands *hands, const synth_sources *sources, cr_arena *scratch,
                           cr_error *error);
bool hand_add_outline_fonts(synth_hands *hands, const synth_sources *sources, cr_arena *scratch,
                            cr_error *error);

// The centre lines of the pixels above `threshold`, with a point about every `spacing` pixels.
// The points are in pixels, with y up from the image's top edge.
hand_path hand_trace(const cr_image *cover, int threshold, int spacing, cr_arena *arena);

// Adds strokes that are already in glyph space but in no particular order, and finds the glyph's
// sides and the places where ligatures meet it.
void hand_face_add_strokes(synth_face *face, int code, const hand_path *strokes, float advance,
                           cr_arena *arena, cr_arena *scratch);

// A font in its own units, with y up.
typedef struct {
    hand_path strokes[HAND_CODES];
    float advance[HAND_CODES];
    bool outlined, capitals_only;
} hand_font;

// Measures the font, brings it to glyph space, and shelves it, unless it lacks letters or digits.
void hand_add_font(synth_hands *hands, hand_font *font, cr_arena *scratch);

#endif
