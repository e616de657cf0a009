// Brings foreign glyphs to glyph space. A font's own metrics often lie, so its baseline, heights
// and slant are measured on the strokes, as is whether its letters join.
#include "base/arena.h"
#include "base/common.h"
#include "pipeline/synth/hand/glyphs.h"
#include "pipeline/synth/hand/hand.h"
#include "pipeline/synth/hand/sources.h"

#include <math.h>
#include <string.h>

enum { MAX_SAMPLES = 16, MAX_DIGIT_STROKES = 35 };

constexpr float JOINED_GAP = 0.07F;        // letters that stand closer than this are a script
constexpr float CAPITALS_X_HEIGHT = 0.88F; // of the ascenders: the small letters are capitals

// The point that lies farthest along (dx, dy) among those between two levels, or else among all.
static hand_point farthest(const hand_path *path, float dx, float dy, float low, float high) {
    hand_point best = path->points[0];
    float best_score = -INFINITY;
    for (int i = 0; i < path->count; i++) {
        hand_point point = path->points[i];
        float score = dx * point.x + dy * point.y - (point.y < low || point.y > high ? 10 : 0);
        if (score > best_score) {
            best = point;
            best_score = score;
        }
    }
    best.starts = true;
    return best;
}

void hand_face_add_strokes(synth_face *face, int code, const hand_path *strokes, float advance,
                           cr_arena *arena, cr_arena *scratch) {
    bool small = hand_is_small(code);
    float low = small ? -0.05F : -0.2F;
    float high = small ? 0.58F : 2;
    hand_glyph glyph = {
        .count = strokes->count + 2, .body = strokes->count + 2, .advance = advance};
    glyph.left = farthest(strokes, -1, 0, low, high).x;
    glyph.right = farthest(strokes, 1, 0, low, high).x;
    glyph.points = CR_TAKE(scratch, hand_point, glyph.count);
    memcpy(glyph.points + 1, strokes->points, sizeof(hand_point) * (size_t)strokes->count);
    bool zero = code == '0'; // zeros are joined along their tops
    glyph.points[0] = farthest(strokes, -1, small ? 0.5F : 3, low, high);
    glyph.points[glyph.count - 1] =
        farthest(strokes, 1, zero ? 3 : (strchr("ovwr", code) ? 0.6F : -0.3F), low, high);
    hand_face_add(face, code, glyph, arena);
}

static float median(float *values, int count) {
    for (int i = 1; i < count; i++) {
        for (int j = i; j > 0 && values[j - 1] > values[j]; j--) {
            float larger = values[j - 1];
            values[j - 1] = values[j];
            values[j] = larger;
        }
    }
    return values[count / 2];
}

typedef struct {
    float bottom, top;
} levels;

static levels typical_levels(const hand_font *font, const char *codes) {
    float bottoms[MAX_SAMPLES] = {};
    float tops[MAX_SAMPLES] = {};
    int count = 0;
    for (; codes[count]; count++) {
        const hand_path *strokes = &font->strokes[(int)codes[count]];
        hand_box box = hand_bounds(strokes->points, strokes->count);
        bottoms[count] = box.bottom;
        tops[count] = box.top;
    }
    return (levels){median(bottoms, count), median(tops, count)};
}

static float stem_slant(const hand_font *font) {
    float run = 0;
    float rise = 1e-6F;
    for (const char *code = font->capitals_only ? "BDEFHILPT" : "bdhklpqt"; *code; code++) {
        const hand_path *strokes = &font->strokes[(int)*code];
        for (int i = 1; i < strokes->count; i++) {
            float dx = strokes->points[i].x - strokes->points[i - 1].x;
            float dy = strokes->points[i].y - strokes->points[i - 1].y;
            if (!strokes->points[i].starts && fabsf(dx) < 1.1F * fabsf(dy)) {
                run += dy > 0 ? dx : -dx;
                rise += fabsf(dy);
            }
        }
    }
    return run / rise;
}

typedef struct {
    levels capitals, digits, body, reach; // `reach` is from descenders to ascenders
    float slant;
} metrics;

static float small_letter_level(const metrics *m, float y) {
    float x_height = m->body.top - m->body.bottom;
    if (y < m->body.bottom) {
        float depth = cr_maxf(m->body.bottom - m->reach.bottom, x_height / 2);
        return HAND_X_HEIGHT * (y - m->body.bottom) / depth;
    }
    if (y < m->body.top) {
        return HAND_X_HEIGHT * (y - m->body.bottom) / x_height;
    }
    return HAND_X_HEIGHT + (1 - HAND_X_HEIGHT) * (y - m->body.top) / (m->reach.top - m->body.top);
}

// Returns the scale across.
static float normalize(hand_path *strokes, int code, const metrics *m) {
    bool small = hand_is_small(code);
    levels own = small ? m->body : hand_is_capital(code) ? m->capitals : m->digits;
    hand_box box = hand_bounds(strokes->points, strokes->count);
    if (hand_is_digit(code)) { // old-style figures are set on the line
        own = (levels){box.bottom, cr_maxf(box.top, box.bottom + (own.top - own.bottom) / 2)};
    }
    float scale = (small ? HAND_X_HEIGHT : 1) / (own.top - own.bottom);
    for (int i = 0; i < strokes->count; i++) {
        hand_point *point = &strokes->points[i];
        point->x = scale * (point->x - m->slant * (point->y - own.bottom));
        point->y = small ? small_letter_level(m, point->y) : scale * (point->y - own.bottom);
        point->radius /= m->capitals.top - m->capitals.bottom;
    }
    return scale;
}

static bool joins_up(const synth_face *face) {
    float gaps[MAX_SAMPLES] = {};
    int count = 0;
    for (const char *code = "adehimnlu"; *code; code++) {
        if (face->forms[(int)*code].count) {
            const hand_glyph *glyph = face->forms[(int)*code].glyphs;
            gaps[count++] = glyph->advance - (glyph->right - glyph->left);
        }
    }
    return count > 0 && median(gaps, count) < JOINED_GAP;
}

// A font drawn in outline or with hatching thins to a tangle.
static bool is_hollow(const hand_font *font) {
    int strokes = 0;
    for (int code = '0'; code <= '9'; code++) {
        for (int i = 0; i < font->strokes[code].count; i++) {
            strokes += font->strokes[code].points[i].starts;
        }
    }
    return strokes > MAX_DIGIT_STROKES;
}

void hand_add_font(synth_hands *hands, hand_font *font, cr_arena *scratch) {
    metrics m = {
        .capitals = typical_levels(font, "BDEHKMNORSTUW"),
        .digits = typical_levels(font, "0123456789"),
        .body = typical_levels(font, "acemnouvw"),
        .reach = {typical_levels(font, "gpqy").bottom, typical_levels(font, "bdhkl").top},
    };
    float size = m.capitals.top - m.capitals.bottom;
    float x_height = m.body.top - m.body.bottom;
    if (size <= 0 || m.digits.top <= m.digits.bottom || is_hollow(font)) {
        return;
    }
    font->capitals_only |=
        x_height <= 0 || x_height > CAPITALS_X_HEIGHT * (m.reach.top - m.body.bottom);
    m.slant = stem_slant(font);
    synth_face *face = CR_ZEROS(&hands->arena, synth_face, 1);
    face->outlined = font->outlined;
    face->slant = m.slant;
    face->x_height = font->capitals_only ? HAND_X_HEIGHT : x_height / size;
    for (int code = '!'; code < HAND_CODES; code++) {
        hand_path *strokes = &font->strokes[code];
        bool wanted = hands->print.forms[code].count && code != '^' &&
                      !(font->capitals_only && hand_is_small(code));
        if (wanted && strokes->count) {
            float advance = font->advance[code] * normalize(strokes, code, &m);
            hand_face_add_strokes(face, code, strokes, advance, &hands->arena, scratch);
        }
    }
    face->style = joins_up(face) ? HAND_SCRIPT : HAND_PRINT;
    hand_shelf_add(face->style == HAND_SCRIPT ? &hands->script_fonts : &hands->print_fonts, face,
                   &hands->arena);
}
