// Glyphs as centre lines, and the sources that they come from. Every source is brought to one
// upright space with y up: the baseline is 0, the x-height 0.5, digits and capitals reach 1.
#ifndef PIPELINE_SYNTH_HAND_GLYPHS_H
#define PIPELINE_SYNTH_HAND_GLYPHS_H

#include "base/arena.h"
#include "base/error.h"
#include "pipeline/image/image.h"
#include "pipeline/synth/hand/hand.h"
#include "pipeline/synth/synth.h"

#include <stdint.h>

#define HAND_X_HEIGHT 0.5F

enum { HAND_CODES = 128, HAND_SCHOOLS = 3 };

// A stroke is a spline through its points. A stroke of one point leaves no ink: it only tells a
// ligature where to meet the glyph.
typedef struct {
    float x, y;
    float radius;  // half the stroke's width
    uint8_t shade; // 255 is full ink
    bool starts;   // the pen comes down here
    bool corner;
} hand_point;

typedef struct {
    hand_point *points;
    int count, capacity;
} hand_path;

typedef struct {
    hand_point *points;
    int count;
    int lead;          // the first points, which are drawn only to join the glyph before
    int body;          // where the pen leaves for the next glyph; dots and bars follow
    float left, right; // without loops and bars that overhang the neighbours
    float advance;     // from x = 0 to the next glyph's, in a font; otherwise 0
    uint8_t odds[HAND_SCHOOLS];
} hand_glyph;

typedef struct {
    hand_glyph *glyphs;
    int count, capacity;
} hand_forms;

typedef enum {
    HAND_PRINT,   // separate letters
    HAND_CURSIVE, // letters made to be joined by ligatures
    HAND_SCRIPT,  // a font whose letters join by themselves
} hand_style;

// The glyphs of one font or writer, or of a pool of writers.
struct synth_face {
    hand_forms forms[HAND_CODES];
    hand_style style;
    bool modelled;         // strokes run in the order and direction that a pen takes
    bool outlined;         // points have the radius of the font's own strokes
    float slant, x_height; // of a font as designed; otherwise 0
};

typedef struct {
    synth_face **faces;
    int count, capacity;
} hand_shelf;

struct synth_hands {
    cr_arena arena;
    synth_face print, cursive; // the built-in models; `print` has every character
    hand_shelf digit_writers;
    hand_shelf letter_pools;
    hand_shelf print_fonts, script_fonts;
};

static inline bool hand_is_digit(int code) {
    return code >= '0' && code <= '9';
}

static inline bool hand_is_capital(int code) {
    return code >= 'A' && code <= 'Z';
}

static inline bool hand_is_small(int code) {
    return code >= 'a' && code <= 'z';
}

static inline bool hand_is_letter(int code) {
    return hand_is_capital(code) || hand_is_small(code);
}

static inline void hand_path_add(hand_path *path, hand_point point, cr_arena *arena) {
    if (path->count == path->capacity) {
        path->points =
            cr_arena_grow(arena, path->points, path->count, &path->capacity, sizeof point);
    }
    path->points[path->count++] = point;
}

typedef struct {
    float left, right, bottom, top;
} hand_box;

hand_box hand_bounds(const hand_point *points, int count);

// Adds a copy of `glyph` and its points.
void hand_face_add(synth_face *face, int code, hand_glyph glyph, cr_arena *arena);
void hand_shelf_add(hand_shelf *shelf, synth_face *face, cr_arena *arena);

// The built-in stroke models, in the notation of models.c; each list ends with nullptr.
extern const char *const hand_figure_models[];
extern const char *const hand_print_models[];
extern const char *const hand_cursive_models[];
void hand_add_models(synth_face *face, const char *const *models, cr_arena *arena);

#endif
