// Cents as Americans write them: small and high, underlined, over a bar and 100, or as a fraction.
#include "base/common.h"
#include "base/random.h"
#include "pipeline/image/image.h"
#include "pipeline/stages/alphabet.h"
#include "pipeline/synth/hand/draft.h"
#include "pipeline/synth/hand/glyphs.h"

#include <string.h>

constexpr float THICKEST_RADIUS = 0.075F; // of a small digit's height; more fills its loops

typedef enum { UNLABELLED, LABELLED, LABELLED_RAISED } labelling;

static hand_span put_small(hand_draft *draft, const char *text, int count, hand_slot slot,
                           labelling labels) {
    synth_writer plain = *draft->writer; // no stroke runs in from the baseline
    const synth_writer *writer = draft->writer;
    plain.tails = 0;
    plain.digit_width = cr_maxf(plain.digit_width, 1);
    float radius = draft->radius;
    draft->radius = cr_minf(radius, THICKEST_RADIUS * slot.scale);
    draft->writer = &plain;
    hand_span all = {draft->x, draft->x};
    for (int i = 0; i < count; i++) {
        int code = (unsigned char)text[i];
        if (!hand_is_digit(code) && !hand_is_letter(code) && !strchr("-.=*", code)) {
            continue;
        }
        hand_slot own = slot;
        own.scale *= 1 + hand_slip(draft, 0.07F);
        own.scale *= hand_is_small(code) ? 0.85F / writer->x_height : 1;
        own.base += hand_slip(draft, 0.03F) + 0.03F * writer->sloppiness * (float)i;
        own.gap = i ? 0.4F * slot.scale * cr_clampf(writer->digit_gap, 0.12F, 0.3F) +
                          hand_slip(draft, 0.02F)
                    : slot.gap;
        own.joining = code == '0' && i && text[i - 1] == '0' ? 1.5F * writer->zero_joining : 0;
        hand_span span = hand_put_glyph(draft, code, own);
        if (labels != UNLABELLED) {
            bool raised = labels == LABELLED_RAISED && hand_is_digit(code);
            hand_label(draft, raised ? CR_RAISED_ZERO + code - '0' : code, span);
        }
        all = (hand_span){i ? all.left : span.left, span.right};
    }
    hand_lift_pen(draft);
    draft->writer = writer;
    draft->radius = radius;
    return all;
}

// Scales what was drawn since `before` about x = `origin`, and moves it by `shift`.
static void move_since(hand_draft *draft, const hand_draft *before, float origin, float scale,
                       float shift) {
    hand_path *paths[] = {&draft->body, &draft->extras};
    const int firsts[] = {before->body.count, before->extras.count};
    for (int p = 0; p < CR_COUNT(paths); p++) {
        for (int i = firsts[p]; i < paths[p]->count; i++) {
            paths[p]->points[i].x = origin + shift + scale * (paths[p]->points[i].x - origin);
        }
    }
}

static void put_denominator(hand_draft *draft, const char *text, int count, hand_span over,
                            float top, cr_random *habit) {
    float scale = cr_uniform(habit, 0.35F, 0.58F);
    float room = (over.right - over.left) * cr_uniform(habit, 1, 1.3F) + 0.1F;
    float middle =
        (over.left + over.right) / 2 + cr_uniform(habit, 0, 0.1F) + hand_slip(draft, 0.05F);
    if (cr_chance(habit, 0.3F * draft->writer->sloppiness)) {
        hand_put_wiggle(draft, (hand_box){middle - room / 2, middle + room / 2, top - scale, top},
                        2 + cr_below(habit, 2));
        return;
    }
    hand_draft before = *draft;
    hand_slot slot = {.scale = scale, .base = top - scale, .flatten = 1};
    hand_span span = put_small(draft, text, count, slot, UNLABELLED);
    float centre = (span.left + span.right) / 2;
    move_since(draft, &before, centre, cr_minf(1, room / (span.right - span.left + 0.01F)),
               middle - centre);
}

static void put_diagonal(hand_draft *draft, const char *text, int count, hand_slot slot,
                         cr_random *habit) {
    float lean = cr_log_uniform(habit, 0.2F, 1.2F);
    float tuck = lean * cr_uniform(habit, 0, 0.25F); // both numbers sit in the slash's shadow
    float left = draft->x + 0.05F - tuck;
    hand_put_bar(draft, (cr_point){left + lean, slot.base + slot.scale + 0.05F},
                 (cr_point){left, cr_uniform(habit, -0.3F, 0)});
    hand_label(draft, '/', (hand_span){left + 0.35F * lean, left + 0.65F * lean});
    draft->x = left + lean - tuck;
    slot.base = cr_uniform(habit, -0.2F, 0.03F);
    slot.scale *= cr_uniform(habit, 0.8F, 1.05F);
    slot.gap = 0.01F;
    put_small(draft, text, count, slot, LABELLED);
}

const char *hand_put_cents(hand_draft *draft, const char *text) {
    cr_random habit = hand_habit(draft->writer, HAND_TOPIC_CENTS);
    if (draft->writer->typeset) {
        habit.state = cr_random_bits(draft->random);
    }
    const char *top = text + 1;
    int top_count = (int)strcspn(top, "|/}");
    char divider = top[top_count];
    const char *bottom = top + top_count + (divider == '|' || divider == '/');
    int bottom_count = (int)strcspn(bottom, "}");
    bool stacked = divider == '|' && bottom_count > 0;

    hand_slot slot = {.scale = cr_uniform(&habit, 0.48F, 0.74F), .flatten = 1};
    slot.base = cr_maxf(0.36F, cr_uniform(&habit, 0.95F, stacked ? 1.35F : 1.25F) - slot.scale);
    slot.gap = cr_uniform(&habit, 0.1F, 0.32F);
    hand_lift_pen(draft);
    hand_span span = put_small(draft, top, top_count, slot, LABELLED_RAISED);
    if (divider == '/') {
        put_diagonal(draft, bottom, bottom_count, slot, &habit);
    } else if (divider == '|') {
        float level = slot.base - cr_uniform(&habit, 0.05F, 0.17F) - draft->radius;
        float rise = draft->writer->sloppiness * cr_uniform(&habit, -0.04F, 0.16F);
        float right = span.right + cr_uniform(&habit, 0, 0.3F);
        hand_put_bar(draft, (cr_point){span.left - cr_uniform(&habit, -0.03F, 0.15F), level - rise},
                     (cr_point){right, level + rise / 2});
        if (stacked) {
            float under = level - cr_uniform(&habit, 0.04F, 0.16F) - draft->radius;
            put_denominator(draft, bottom, bottom_count, span, under, &habit);
        }
        draft->x = right;
    }
    return bottom + bottom_count + (bottom[bottom_count] == '}');
}
