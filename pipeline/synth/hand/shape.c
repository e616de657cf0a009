// One glyph in one writer's hand. The writer's habitual form is bent by two smooth warps, one that
// is the same each time and one that is not, brought to the writer's proportions, and joined to
// the glyph before by running the pen on.
#include "base/common.h"
#include "base/random.h"
#include "pipeline/image/image.h"
#include "pipeline/synth/hand/draft.h"
#include "pipeline/synth/hand/glyphs.h"
#include "pipeline/synth/hand/hand.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { KNOTS = 3 };

static const float HABIT_WARP = 0.085F; // the most that a knot moves, as a share of the glyph
static const float CHANCE_WARP = 0.1F;
static const float RETRACE_CHANCE = 0.012F;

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
    cr_point shift = {0};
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
    warp field = {0};
    add_to_warp(&field, HABIT_WARP * freedom, &habit);
    add_to_warp(&field, CHANCE_WARP * freedom * draft->writer->sloppiness, draft->random);
    hand_box box = hand_bounds(points, count);
    float width = cr_maxf(box.right - box.left, 0.3F);
    float height = cr_maxf(box.top - box.bottom, 0.3F);
    float shear = cr_uniform(&habit, -0.07F, 0.07F) + hand_slip(draft, 0.08F);
    float tilt = cr_uniform(&habit, -0.05F, 0.14F) + hand_slip(draft, 0.07F);
    for (int i = 0; i < count; i++) {
        float x = points[i].x - (box.left + box.right) / 2;
        float y = points[i].y - (box.bottom + box.top) / 2;
        cr_point shift = warp_at(&field, 2 * x / width, 2 * y / height);
        points[i].x += shift.x * cr_minf(width * 1.2F, 0.8F) + shear * y;
        points[i].y += shift.y * cr_minf(height, 0.8F) * 0.8F + tilt * x;
        if (face->modelled) {
            points[i].x += cr_uniform(&habit, -0.012F, 0.012F) + hand_slip(draft, 0.012F);
            points[i].y += cr_uniform(&habit, -0.012F, 0.012F) + hand_slip(draft, 0.012F);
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

static hand_point inked(const hand_draft *draft, float x, float y) {
    return (hand_point){.x = x, .y = y, .radius = draft->radius, .shade = draft->shade};
}

void hand_mark(hand_draft *draft, float x, float y, bool starts) {
    hand_point point = inked(draft, x, y);
    point.starts = starts;
    hand_path_add(&draft->extras, point, draft->arena);
}

// The pen is already on its way to the next stroke as it lifts, or still on its way as it lands.
static hand_point hook(hand_draft *draft, hand_point end, float side) {
    float length = cr_uniform(draft->random, 0.04F, 0.13F);
    float rise = end.y < HAND_X_HEIGHT ? 0.8F : -0.5F;
    hand_point tip = inked(draft, end.x + side * length * cr_uniform(draft->random, 0.3F, 1),
                           end.y + rise * length);
    tip.radius *= 0.7F;
    tip.shade = (uint8_t)(tip.shade * 3 / 4);
    return tip;
}

void hand_lift_pen(hand_draft *draft) {
    const synth_writer *writer = draft->writer;
    if (draft->last && draft->last_face->modelled) {
        hand_point end = draft->body.points[draft->body.count - 1];
        bool flows = hand_is_small(draft->last) && draft->last_face->style == HAND_CURSIVE;
        if (flows && !end.starts && writer->tails > 0) {
            float length = writer->tails * cr_uniform(draft->random, 0.5F, 1.3F);
            float rise = cr_uniform(draft->random, 0.1F, 0.7F);
            hand_path_add(&draft->body, inked(draft, end.x + length, end.y + rise * length),
                          draft->arena);
            draft->x += length / 2;
        }
    }
    draft->last = 0;
    draft->bearing = 0;
}

// A ligature must not strike through either glyph.
static bool can_join(const hand_draft *draft, const synth_face *face, int code, hand_point entry) {
    if (!draft->last || (face->style == HAND_SCRIPT && face == draft->last_face)) {
        return false;
    }
    hand_point exit = draft->body.points[draft->body.count - 1];
    if (hand_is_digit(code)) {
        bool from_low = exit.y < entry.y - 0.4F;
        return hand_is_digit(draft->last) && draft->last != '1' &&
               (code == '0' ? exit.x > draft->x - 0.5F : exit.x > draft->x - 0.2F && code != '1') &&
               (!from_low || draft->last == '2');
    }
    return hand_is_letter(code) && hand_is_letter(draft->last) && exit.x > draft->x - 0.3F &&
           exit.y > -0.15F && (exit.y < 0.75F || hand_is_capital(code));
}

static void add_ligature(hand_draft *draft, const synth_face *face, hand_point entry) {
    hand_point *exit = &draft->body.points[draft->body.count - 1];
    if (face->style == HAND_CURSIVE && draft->last_face == face) {
        return; // the spline does it
    }
    float reach = entry.x - exit->x;
    hand_point middle = inked(draft, exit->x + 0.55F * reach, 0.62F * exit->y + 0.38F * entry.y);
    middle.y -= cr_uniform(draft->random, 0, 0.14F) * reach;
    middle.radius *= cr_uniform(draft->random, 0.6F, 1);
    exit->corner = cr_chance(draft->random, 0.5F);
    hand_path_add(&draft->body, middle, draft->arena);
}

// Starts a glyph that nothing joins, and returns the first of its points to be drawn.
static int put_pen_down(hand_draft *draft, const synth_face *face, const hand_glyph *glyph,
                        int code, hand_point *points) {
    const synth_writer *writer = draft->writer;
    int first = glyph->lead;
    hand_point approach;
    if (face->style == HAND_CURSIVE && hand_is_small(code) && !first && !draft->last &&
        writer->tails > 0.15F) {
        approach =
            inked(draft, points[0].x - 0.7F * writer->tails, cr_uniform(draft->random, 0, 0.15F));
    } else if (face->modelled && (hand_is_digit(code) || hand_is_letter(code)) &&
               cr_chance(draft->random, writer->hooks / 2)) {
        approach = hook(draft, points[first], -1);
    } else {
        points[first].starts = true;
        return first;
    }
    approach.starts = true;
    hand_path_add(&draft->body, approach, draft->arena);
    points[first].starts = false;
    return first;
}

// The writer goes over the glyph again, a little to one side.
static void retrace(hand_draft *draft, const hand_point *points, int count) {
    float dx = cr_uniform(draft->random, -0.07F, 0.07F);
    float dy = cr_uniform(draft->random, -0.05F, 0.05F);
    float shear = cr_uniform(draft->random, -0.12F, 0.12F);
    for (int i = 0; i < count; i++) {
        hand_point point = points[i];
        point.x += dx + shear * (point.y - HAND_X_HEIGHT);
        point.y += dy;
        point.starts |= i == 0;
        hand_path_add(&draft->extras, point, draft->arena);
    }
}

static void add_strokes(hand_draft *draft, const synth_face *face, const hand_glyph *glyph,
                        int code, hand_point *points, float joining) {
    bool joins = cr_chance(draft->random, joining) && can_join(draft, face, code, points[0]);
    int first = 0;
    if (joins) {
        add_ligature(draft, face, points[0]);
        points[0].starts = false;
        points[0].corner |= face->style != HAND_CURSIVE && code != '0';
    } else {
        bool hooks = draft->last && draft->last_face->modelled &&
                     (hand_is_digit(draft->last) || hand_is_letter(draft->last)) &&
                     cr_chance(draft->random, draft->writer->hooks);
        if (hooks) {
            hand_point end = draft->body.points[draft->body.count - 1];
            hand_path_add(&draft->body, hook(draft, end, 1), draft->arena);
        }
        first = put_pen_down(draft, face, glyph, code, points);
    }
    for (int i = first; i < glyph->count; i++) {
        hand_path_add(i < glyph->body ? &draft->body : &draft->extras, points[i], draft->arena);
    }
    if (cr_chance(draft->random, RETRACE_CHANCE * draft->writer->sloppiness)) {
        retrace(draft, points + first, glyph->count - first);
    }
}

// How far the glyph's sides have moved from where they were in `glyph`.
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
    float width = slot.scale * width_scale(draft, face, code);
    if (!writer->typeset) {
        bend(draft, face, code, points, glyph->count);
        width *= cr_uniform(&habit, 0.88F, 1.12F) + hand_slip(draft, 0.1F);
    }
    if (face->modelled) {
        hurry(draft, points, glyph->count,
              writer->sloppiness * (hand_is_small(code) ? 0.28F : 0.14F));
    }
    hand_span span = bent_span(glyph, points);
    float left = draft->x + slot.gap + 2 * draft->radius * (slot.gap > 0);
    if (slot.cell > 0) {
        width = cr_minf(width, 0.8F * slot.cell / (span.right - span.left + 0.01F));
        left = draft->x + (slot.cell - width * (span.right - span.left)) / 2;
    } else if (face == draft->last_face && draft->last &&
               (writer->typeset ? glyph->advance > 0
                                : face->style == HAND_SCRIPT && hand_is_small(code))) {
        left = draft->x + draft->bearing + width * span.left;
    }
    for (int i = 0; i < glyph->count; i++) {
        hand_point *point = &points[i];
        float y =
            hand_is_small(code) ? small_letter_height(writer, point->y, slot.flatten) : point->y;
        point->x = left + width * (point->x - span.left);
        point->y = slot.base + slot.scale * y;
        point->radius = draft->radius * (code == '.' ? 1.4F : 1) +
                        (writer->typeset ? slot.scale * cr_maxf(point->radius, 0.02F) : 0);
        point->shade = draft->shade;
    }
    add_strokes(draft, face, glyph, code, points, slot.joining);
    if (slot.measures) {
        hand_box box = hand_bounds(points, glyph->count);
        float foot = cr_maxf(box.bottom, slot.base - 0.1F);
        draft->height_sum += box.top - foot;
        draft->base_sum += foot;
        draft->measured++;
    }
    float right = left + width * (span.right - span.left);
    draft->x = slot.cell > 0 ? draft->x + slot.cell : right;
    draft->bearing = width * (glyph->advance - span.right);
    draft->last = code;
    draft->last_face = face;
    return (hand_span){left, right};
}
