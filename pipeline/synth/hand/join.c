// What the pen does between glyphs: it runs on as a ligature, or lifts and lands with a hook.
#include "base/random.h"
#include "pipeline/synth/hand/draft.h"
#include "pipeline/synth/hand/glyphs.h"
#include "pipeline/synth/hand/hand.h"

#include <stdint.h>

constexpr float RETRACE_CHANCE = 0.015F;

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
        writer->tails > 0.15F && points[0].y < 0.7F) {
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

void hand_add_strokes(hand_draft *draft, const synth_face *face, const hand_glyph *glyph, int code,
                      hand_point *points, float joining) {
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
        if (hooks && !draft->body.points[draft->body.count - 1].starts) {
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
