// Reads the built-in stroke models. A model is a character, three digits for its odds in American,
// Indian and European hands, and points `x,y` in tenths of a size, with these marks between them:
//   !  the next point is a corner          ;  the pen lifts
//   >  the points so far are a lead-in     /  the pen lifts, and the rest is added after the word
//   ~  the rest may overhang the neighbours
#include "base/arena.h"
#include "base/common.h"
#include "pipeline/synth/hand/glyphs.h"
#include "pipeline/synth/hand/hand.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

enum { MAX_POINTS = 48, ODDS_AT = 2, POINTS_AT = ODDS_AT + HAND_SCHOOLS };

static void add_model(synth_face *face, const char *model, cr_arena *arena) {
    hand_point points[MAX_POINTS];
    hand_glyph glyph = {.points = points, .left = INFINITY, .right = -INFINITY};
    for (int school = 0; school < HAND_SCHOOLS; school++) {
        glyph.odds[school] = (uint8_t)(model[ODDS_AT + school] - '0');
    }
    hand_point next = {.starts = true};
    bool overhangs = false;
    for (const char *at = model + POINTS_AT; *at && glyph.count < MAX_POINTS;) {
        if (hand_is_digit(*at) || *at == '-' || *at == '.') {
            char *end = nullptr;
            next.x = strtof(at, &end) / 10;
            next.y = strtof(end + 1, &end) / 10;
            at = end;
            if (!overhangs && !(hand_is_small(model[0]) && next.y < -0.1F)) {
                glyph.left = cr_minf(glyph.left, next.x);
                glyph.right = cr_maxf(glyph.right, next.x);
            }
            points[glyph.count++] = next;
            next = (hand_point){};
            continue;
        }
        char mark = *at++;
        next.corner |= mark == '!';
        next.starts |= mark == ';' || mark == '/';
        overhangs |= mark == '~';
        glyph.lead = mark == '>' ? glyph.count : glyph.lead;
        glyph.body = mark == '/' ? glyph.count : glyph.body;
    }
    glyph.body = glyph.body ? glyph.body : glyph.count;
    hand_face_add(face, model[0], glyph, arena);
}

void hand_add_models(synth_face *face, const char *const *models, cr_arena *arena) {
    face->modelled = true;
    for (; *models; models++) {
        add_model(face, *models, arena);
    }
}
