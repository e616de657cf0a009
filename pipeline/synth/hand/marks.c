// Ink that is no glyph: bars, rules, wiggles and scribbles.
#include "base/common.h"
#include "base/random.h"
#include "pipeline/image/image.h"
#include "pipeline/synth/hand/draft.h"
#include "pipeline/synth/hand/glyphs.h"

#include <math.h>

void hand_put_bar(hand_draft *draft, cr_point from, cr_point to) {
    float bow = hand_slip(draft, 0.04F);
    hand_mark(draft, from.x, from.y, true);
    hand_mark(draft, (from.x + to.x) / 2 - bow * (to.y - from.y), (from.y + to.y) / 2 + bow, false);
    hand_mark(draft, to.x, to.y, false);
}

void hand_put_rule(hand_draft *draft, float length) {
    cr_random habit = hand_habit(draft->writer, HAND_TOPIC_RULE);
    cr_random shape = {cr_random_bits(draft->random)}; // the length must not affect what follows
    bool wavy = !draft->writer->typeset && cr_chance(&habit, 0.3F);
    float level = cr_uniform(&habit, 0.15F, 0.55F);
    float step = wavy ? cr_log_uniform(&habit, 0.25F, 1) : 2.5F;
    float swing = wavy ? cr_uniform(&habit, 0.05F, 0.2F) : 0;
    float calming = cr_chance(&habit, 0.5F) ? 0.8F : 1;
    float sway = 0.1F * draft->writer->sloppiness;
    float climb = 2 * sway * cr_uniform(&shape, -1, 1);
    int steps = 1 + (int)(length / step);
    int lines = !wavy && cr_chance(&habit, 0.06F) ? 2 : 1;
    for (int line = 0; line < lines; line++) {
        for (int i = 0; i <= steps; i++) {
            float along = (float)i / (float)steps;
            float wave = (i % 2 ? swing : -swing) * cr_uniform(&shape, 0.6F, 1.2F);
            float y = level + 0.2F * (float)line + wave + climb * along;
            hand_mark(draft, draft->x + along * length, y + sway * cr_uniform(&shape, -0.6F, 0.6F),
                      i == 0);
            swing *= calming;
        }
    }
    draft->x += length;
}

void hand_put_wiggle(hand_draft *draft, hand_box box, int humps) {
    int steps = 2 * humps;
    float height = box.top - box.bottom;
    for (int i = 0; i <= steps; i++) {
        float along = (float)i / (float)steps;
        float y = i % 2 ? box.bottom + 0.2F * height * along : box.top - 0.4F * height * along;
        float x = box.left + along * (box.right - box.left) + hand_slip(draft, 0.02F);
        hand_mark(draft, x, y + hand_slip(draft, 0.1F) * height, i == 0);
    }
}

static void scribble(hand_draft *draft, hand_span span) {
    cr_random *random = draft->random;
    float left = span.left - 0.08F;
    float width = span.right - span.left + 0.16F;
    float kind = cr_uniform(random, 0, 1);
    if (kind < 0.5F) { // to and fro, or round and round
        float loop = kind < 0.2F ? 0.2F : 0;
        int steps = 5 + (int)(width * cr_uniform(random, 5, 10));
        for (int i = 0; i <= steps; i++) {
            float x = left + width * (float)i / (float)steps;
            hand_mark(draft, x + loop, cr_uniform(random, 0.3F, 0.6F), i == 0);
            hand_mark(draft, x, (float)(i % 2) * 0.85F + cr_uniform(random, -0.1F, 0.2F), false);
        }
        return;
    }
    int strokes = 3 + cr_below(random, 4);
    for (int i = 0; i < strokes; i++) {
        float level = 0.1F + 0.7F * ((float)i + cr_uniform(random, 0, 1)) / (float)strokes;
        float rise = kind < 0.75F ? cr_uniform(random, -0.1F, 0.2F) : (i % 2 ? 0.35F : -0.35F);
        hand_put_bar(draft, (cr_point){left, level - rise}, (cr_point){left + width, level + rise});
    }
}

hand_span hand_put_struck(hand_draft *draft, float gap, float cell) {
    bool word = cell == 0 && !hand_is_digit(draft->last) && cr_chance(draft->random, 0.6F);
    int count = word ? 2 + cr_below(draft->random, 4) : 1;
    hand_span span = {};
    for (int i = 0; i < count; i++) {
        int code = word ? 'a' + cr_below(draft->random, 26) : '2' + cr_below(draft->random, 8);
        hand_slot slot = {.scale = 1, .flatten = 1, .gap = i ? 0.08F : gap, .cell = cell};
        hand_span glyph = hand_put_glyph(draft, code, slot);
        span = (hand_span){i ? span.left : glyph.left, glyph.right};
    }
    scribble(draft, span);
    return span;
}
