#include "pipeline/synth/hand/glyphs.h"

#include "base/arena.h"
#include "base/common.h"
#include "pipeline/synth/hand/hand.h"

#include <math.h>
#include <string.h>

hand_box hand_bounds(const hand_point *points, int count) {
    hand_box box = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (int i = 0; i < count; i++) {
        box.left = cr_minf(box.left, points[i].x);
        box.right = cr_maxf(box.right, points[i].x);
        box.bottom = cr_minf(box.bottom, points[i].y);
        box.top = cr_maxf(box.top, points[i].y);
    }
    return count > 0 ? box : (hand_box){};
}

void hand_face_add(synth_face *face, int code, hand_glyph glyph, cr_arena *arena) {
    glyph.points = memcpy(CR_TAKE(arena, hand_point, glyph.count), glyph.points,
                          sizeof(hand_point) * (size_t)glyph.count);
    hand_forms *forms = &face->forms[code];
    forms->glyphs =
        cr_arena_grow(arena, forms->glyphs, forms->count, &forms->capacity, sizeof glyph);
    forms->glyphs[forms->count++] = glyph;
}

void hand_shelf_add(hand_shelf *shelf, synth_face *face, cr_arena *arena) {
    shelf->faces = (synth_face **)cr_arena_grow(arena, (void *)shelf->faces, shelf->count,
                                                &shelf->capacity, sizeof(synth_face *));
    shelf->faces[shelf->count++] = face;
}
