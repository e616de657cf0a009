// One glyph in one writer's hand. The writer's habitual form is bent by two smooth warps, one that
// is the same each time and one that is not, and brought to the writer's proportions.
#include "base/common.h"
#include "base/random.h"
#include "pipeline/image/image.h"
#include "pipeline/synth/hand/draft.h"
#include "pipeline/synth/hand/glyphs.h"
#include "pipeline/synth/hand/hand.h"

#include <math.h>
#include <string.h>

enum { KNOTS = 3 };

constexpr float HABIT_WARP = 0.1F;           // the most that a knot moves, as a share of the glyph
constexpr float LEAST_POINT_RADIUS = 0.065F; // in sizes; a smaller point is lost in a scan
constexpr float NARROWEST_DIGIT = 0.38F;     // any narrower and it reads as a 1
constexpr float CHANCE_WARP = 0.095F;

static const synth_face *choose_face(const hand_draft *draft, int code, cr_random *choice) {
    const synth_writer *writer = draft->writer;
    const synth_face *face = writer->typeset ? writer->letters : &draft->hands->print;
    if (hand_is_digit(code)) {
        bool strays = !writer->typeset && cr_chance(choice, 0.12F);
        face = strays ? face : writer->digits;
    } else if (hand_is_capital(code)) {
        // Nobody writes a whole word in flourished capitals.
        bool plain =
            writer->capitals->style != HAND_PRINT && draft->in_capitals && !writer->typeset;
        face = plain ? writer->other_letters : writer->capitals;
        face = plain && face->style != HAND_PRINT ? &draft->hands->print : face;
    } else if (hand_is_small(code)) {
        face = cr_chance(choice, writer->mixing) ? writer->other_letters : writer->letters;
    }
    return face->forms[code].count ? face : &draft->hands->print;
}

static const hand_glyph *choose_form(const synth_face *face, int code, synth_school school,
                                     cr_random *choice) {
    const hand_forms *forms = &face->forms[code];
    if (!face->modelled) {
        return &forms->glyphs[cr_below(choice, forms->count)];
    }
    int total = 0;
    for (int i = 0; i < forms->count; i++) {
        total += forms->glyphs[i].odds[school];
    }
    const hand_glyph *glyph = forms->glyphs;
    for (int draw = cr_below(choice, total); draw >= glyph->odds[school]; glyph++) {
        draw -= glyph->odds[school];
    }
    return glyph;
}

typedef struct {
    cr_point knots[KNOTS][KNOTS];
} warp;

static void add_to_warp(warp *field, float amount, cr_random *random) {
    for (int row = 0; row < KNOTS; row++) {
        for (int column = 0; column < KNOTS; column++) {
            field->knots[row][column].x += cr_uniform(random, -amount, amount);
            field->knots[row][column].y += cr_uniform(random, -amount, amount);
        }
    }
}

// Interpolates the knots by parabolas, for `u` and `v` from -1 to 1.
static cr_point warp_at(const warp *field, float u, float v) {
    const float across[KNOTS] = {u * (u - 1) / 2, 1 - u * u, u * (u + 1) / 2};
    const float up[KNOTS] = {v * (v - 1) / 2, 1 - v * v, v * (v + 1) / 2};
    cr_point shift = {};
    for (int row = 0; row < KNOTS; row++) {
        for (int column = 0; column < KNOTS; column++) {
            shift.x += up[row] * across[column] * field->knots[row][column].x;
            shift.y += up[row] * across[column] * field->knots[row][column].y;
        }
    }
    return shift;
}

static void bend(hand_draft *draft, const synth_face *face, int code, hand_point *points,
                 int count) {
    cr_random habit = hand_habit(draft->writer, HAND_TOPIC_SHAPE + code);
    float freedom = face->modelled ? 1 : 0.6F; // scanned glyphs bring their own
    freedom *= hand_is_small(code) ? 1.25F : 1;
    warp field = {};
    add_to_warp(&field, HABIT_WARP * freedom, &habit);
    add_to_warp(&field, CHANCE_WARP * freedom * draft->writer->sloppiness, draft->random);
    hand_box box = hand_bounds(points, count);
    float width = cr_maxf(box.right - box.left, 0.3F);
    float height = cr_maxf(box.top - box.bottom, 0.15F);
    float jitter = 0.028F * cr_minf(height, 1); // of each point of a model, by itself
    float shear = draft->lean + cr_uniform(&habit, -0.1F, 0.1F) + hand_slip(draft, 0.08F);
    float tilt = cr_uniform(&habit, -0.05F, 0.14F) + hand_slip(draft, 0.07F);
    for (int i = 0; i < count; i++) {
        float x = points[i].x - (box.left + box.right) / 2;
        float y = points[i].y - (box.bottom + box.top) / 2;
        cr_point shift = warp_at(&field, 2 * x / width, 2 * y / height);
        points[i].x += shift.x * cr_minf(width * 1.2F, 0.8F) + shear * y;
        points[i].y += shift.y * cr_minf(height, 0.8F) * 0.8F + tilt * x;
        if (face->modelled) {
            points[i].x += cr_uniform(&habit, -jitter, jitter) + hand_slip(draft, jitter / 2);
            points[i].y += cr_uniform(&habit, -jitter, jitter) + hand_slip(draft, jitter / 2);
        }
    }
}

// A fast hand cuts its curves short, and rounds its corners.
static void hurry(hand_draft *draft, hand_point *points, int count, float haste) {
    hand_point before = points[0];
    for (int i = 1; i + 1 < count; i++) {
        hand_point here = points[i];
        if (!here.starts && !points[i + 1].starts) {
            float pull = here.corner ? haste / 3 : haste;
            points[i].x += pull * ((before.x + points[i + 1].x) / 2 - here.x);
            points[i].y += pull / 2 * ((before.y + points[i + 1].y) / 2 - here.y);
            points[i].corner = here.corner && !cr_chance(draft->random, 2 * haste);
        }
        before = here;
    }
}

static float small_letter_height(const synth_writer *writer, float y, float flatten) {
    float x_height = writer->x_height * flatten;
    if (y < 0) {
        return y * writer->descender / HAND_X_HEIGHT;
    }
    if (y < HAND_X_HEIGHT) {
        return y * x_height / HAND_X_HEIGHT;
    }
    float ascent = cr_maxf(writer->ascender - x_height, 0.25F);
    return x_height + (y - HAND_X_HEIGHT) * ascent / (1 - HAND_X_HEIGHT);
}

static float width_scale(const hand_draft *draft, const synth_face *face, int code) {
    const synth_writer *writer = draft->writer;
    float width = hand_is_letter(code) ? writer->letter_width : writer->digit_width;
    if (hand_is_small(code)) {
        width *= writer->x_height / HAND_X_HEIGHT;
        return writer->typeset ? width : width * (face->modelled ? 1.15F : 1.05F);
    }
    return hand_is_capital(code) ? 0.3F + 0.7F * width : width;
}

// The sides of `glyph`, once its points have moved to `points`.
static hand_span bent_span(const hand_glyph *glyph, const hand_point *points) {
    hand_span span = {INFINITY, -INFINITY};
    for (int i = glyph->lead; i < glyph->count; i++) {
        hand_point was = glyph->points[i];
        if (was.x >= glyph->left && was.x <= glyph->right && was.y > -0.25F) {
            span.left = cr_minf(span.left, points[i].x);
            span.right = cr_maxf(span.right, points[i].x);
        }
    }
    return span.left <= span.right ? span : (hand_span){glyph->left, glyph->right};
}

hand_span hand_put_glyph(hand_draft *draft, int code, hand_slot slot) {
    const synth_writer *writer = draft->writer;
    cr_random habit = hand_habit(writer, code);
    cr_random *choice = cr_chance(draft->random, writer->fickleness) ? draft->random : &habit;
    const synth_face *face = choose_face(draft, code, choice);
    const hand_glyph *glyph = choose_form(face, code, writer->school, choice);
    hand_point *points = memcpy(CR_TAKE(draft->arena, hand_point, glyph->count), glyph->points,
                                sizeof(hand_point) * (size_t)glyph->count);
    float width = slot.scale * (1 + slot.widen) * width_scale(draft, face, code);
    if (!writer->typeset) {
        bend(draft, face, code, points, glyph->count);
        width *= cr_uniform(&habit, 0.82F, 1.18F) + hand_slip(draft, 0.1F);
    }
    if (face->modelled) {
        hurry(draft, points, glyph->count,
              writer->sloppiness * (hand_is_small(code) ? 0.28F : 0.14F));
    }
    hand_span span = bent_span(glyph, points);
    if (hand_is_digit(code) && code != '1') {
        width =
            cr_maxf(width, NARROWEST_DIGIT * slot.scale / cr_maxf(span.right - span.left, 0.2F));
    }
    float left = draft->x + slot.gap + 2 * draft->radius * (slot.gap > 0);
    if (slot.cell > 0) {
        width = cr_minf(width, 0.8F * slot.cell / (span.right - span.left + 0.01F));
        left = draft->x + (slot.cell - width * (span.right - span.left)) / 2;
    } else if (face == draft->last_face && draft->last &&
               (writer->typeset ? glyph->advance > 0
                                : face->style == HAND_SCRIPT && hand_is_small(code))) {
        left = draft->x + draft->bearing + width * span.left;
    }
    float radius = 0;
    for (int i = 0; i < glyph->count; i++) {
        hand_point *point = &points[i];
        float y =
            hand_is_small(code) ? small_letter_height(writer, point->y, slot.flatten) : point->y;
        point->x = left + width * (point->x - span.left);
        point->y = slot.base + slot.scale * y;
        point->radius =
            (code == '.' && !writer->typeset ? cr_maxf(1.4F * draft->radius, LEAST_POINT_RADIUS)
                                             : draft->radius) +
            (writer->typeset ? slot.scale * cr_maxf(point->radius, 0.02F) : 0);
        point->shade = draft->shade;
        radius += point->radius / (float)glyph->count;
    }
    hand_add_strokes(draft, face, glyph, code, points, slot.joining);
    if (slot.measures) {
        hand_box box = hand_bounds(points, glyph->count);
        float foot = cr_maxf(box.bottom, slot.base - 0.1F);
        draft->height_sum += box.top - foot + 2 * radius;
        draft->middle_sum += (box.top + foot) / 2;
        draft->measured++;
    }
    float right = left + width * (span.right - span.left);
    draft->x = slot.cell > 0 ? draft->x + slot.cell : right;
    draft->bearing = width * (glyph->advance - span.right);
    draft->last = code;
    draft->last_face = face;
    return (hand_span){left - radius, right + radius};
}
