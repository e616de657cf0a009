// Walks through a text, and decides for each character how large, how high and how close it is.
#include "base/arena.h"
#include "base/common.h"
#include "base/random.h"
#include "pipeline/stages/alphabet.h"
#include "pipeline/synth/hand/draft.h"
#include "pipeline/synth/hand/glyphs.h"
#include "pipeline/synth/hand/hand.h"
#include "pipeline/synth/hand/pen.h"
#include "pipeline/synth/synth.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

constexpr float SECOND_PEN_CHANCE = 0.06F; // for each line
constexpr float OVERWRITE_CHANCE = 0.004F; // for each letter
constexpr float LOST_GAP_CHANCE = 0.06F;   // for each space between two words

static void take_pen(hand_draft *draft, synth_pen pen) {
    // A thick pen makes a hand write larger loops; here the pen gives way instead.
    float loop = draft->writer->x_height * cr_minf(draft->writer->letter_width, 1.2F);
    draft->radius = cr_minf(pen.width, 0.27F * loop) / 2;
    draft->shade = (uint8_t)(UINT8_MAX * pen.shade);
}

hand_draft hand_draft_new(const synth_hands *hands, const synth_writer *writer, cr_random *random,
                          cr_arena *arena) {
    hand_draft draft = {.hands = hands, .writer = writer, .random = random, .arena = arena};
    take_pen(&draft, writer->pen);
    return draft;
}

void hand_label(hand_draft *draft, int code, hand_span span) {
    synth_line *line = &draft->line;
    int i = draft->length;
    bool spaced = draft->spaced && i > 0;
    draft->spaced = false;
    if (i + spaced + 1 >= SYNTH_MAX_TEXT) {
        return;
    }
    if (spaced) {
        line->text[i++] = ' '; // its span is known once its neighbours' are settled
    }
    line->text[i] = (char)code;
    line->left[i] = span.left;
    line->right[i] = span.right;
    draft->length = i + 1;
}

static void shape_digit(hand_draft *draft, int code, hand_slot *slot) {
    const synth_writer *writer = draft->writer;
    cr_random habit = hand_habit(writer, HAND_TOPIC_ZEROS);
    slot->joining = writer->digit_joining;
    slot->measures = true;
    if (code == '0' && draft->measured > 0) {
        bool hangs = writer->school != SYNTH_HAND_AMERICAN && cr_chance(&habit, 0.35F);
        slot->scale *= writer->zero_size;
        slot->base += (1 - writer->zero_size) * cr_uniform(&habit, 0, hangs ? 0.7F : 0.35F);
        slot->widen = (1 / writer->zero_size - 1) * cr_uniform(&habit, 0.2F, 1); // stays round
        slot->measures = writer->zero_size > 0.9F;
        if (draft->last == '0' || draft->last == '5') {
            slot->joining = cr_maxf(writer->zero_joining, writer->digit_joining);
            slot->gap *= cr_uniform(&habit, 0.5F, 1);
        }
    } else if ((code == '7' || code == '9' || code == '4') && !writer->typeset &&
               cr_chance(&habit, 0.25F)) {
        float tail = cr_uniform(draft->random, 0.05F, 0.25F); // hangs below the line
        slot->scale += tail;
        slot->base -= tail;
    }
    slot->gap = cr_maxf(slot->gap, -0.02F); // digits touch, but do not pile up
    if (code == '1' || draft->last == '1') {
        slot->gap = cr_maxf(slot->gap, 0.04F) + 0.04F; // a 1 that touches is lost
    }
}

// `position` counts the letters before this one in its word, and `rest` those after it.
static void shape_letter(hand_draft *draft, int code, int position, int rest, hand_slot *slot) {
    const synth_writer *writer = draft->writer;
    slot->gap = writer->letter_gap * (1 + hand_slip(draft, 0.3F)) + hand_slip(draft, 0.02F);
    if (hand_is_small(code)) {
        float late = position > 1 ? (float)position / (float)(position + rest) : 0;
        slot->flatten = 1 - writer->trailing * late * late + hand_slip(draft, 0.09F);
        slot->joining = writer->letter_joining * (hand_is_capital(draft->last) ? 0.5F : 1);
        slot->gap -= writer->letters->style == HAND_CURSIVE ? 0.06F : 0.03F;
        if (draft->last && strchr("FPT", draft->last) && !strchr("bfhklt", code)) {
            slot->gap -= cr_uniform(draft->random, 0, 0.25F); // tucked under the bar
        }
        return;
    }
    cr_random habit = hand_habit(writer, HAND_TOPIC_CAPITALS);
    bool small_capital = position > 0 && !writer->typeset && cr_chance(&habit, 0.3F);
    slot->scale *= small_capital ? cr_uniform(&habit, 0.68F, 0.9F) : 1;
    slot->joining = draft->in_capitals ? 0.25F * writer->letter_joining : 0;
    slot->measures = true;
}

// Some hands squeeze a comma in under the digits, so that it may touch both.
static bool tucks_commas(const synth_writer *writer) {
    cr_random habit = hand_habit(writer, HAND_TOPIC_SIGNS);
    return !writer->typeset &&
           cr_chance(&habit, writer->school == SYNTH_HAND_AMERICAN ? 0.15F : 0.3F);
}

static void shape_sign(hand_draft *draft, int code, int next, hand_slot *slot) {
    const synth_writer *writer = draft->writer;
    cr_random habit = hand_habit(writer, HAND_TOPIC_SIGNS + code);
    bool american = writer->school == SYNTH_HAND_AMERICAN;
    slot->gap = cr_maxf(slot->gap, code == '.' ? 0.1F : 0.05F);
    if (code == ',') {
        float tallest =
            hand_is_digit(draft->last) && cr_chance(&habit, american ? 0.1F : 0.35F) ? 2.9F : 1.5F;
        slot->scale *=
            cr_log_uniform(&habit, american ? 0.6F : 0.8F, tallest) + hand_slip(draft, 0.1F);
        float lift = !american && hand_is_digit(draft->last) ? 0.16F * slot->scale
                                                             : 0.1F; // may stand on the line
        slot->base += cr_uniform(&habit, -0.06F, lift) + hand_slip(draft, 0.04F);
        slot->gap += cr_uniform(&habit, 0, 0.15F);
        if (hand_is_digit(draft->last) && tucks_commas(writer)) {
            slot->gap = cr_uniform(draft->random, -0.14F, 0.06F);
        }
    } else if (code == '.') {
        bool floats = hand_is_digit(draft->last) && cr_chance(&habit, american ? 0.15F : 0.35F);
        slot->base += cr_uniform(&habit, -0.03F, floats ? 0.45F : 0.1F);
        slot->gap += hand_is_digit(draft->last) ? cr_uniform(&habit, 0, 0.2F) : 0;
    } else if (code == '/') {
        bool ends = next == '-' || next == '=' || next == '\0';
        slot->scale *= cr_log_uniform(&habit, 0.95F, ends ? 2.6F : 1.5F);
        slot->widen = cr_uniform(&habit, 1 / slot->scale, 1.1F) - 1;
        slot->base -= (slot->scale - 1) * cr_uniform(&habit, 0.35F, 0.75F);
        slot->gap += ends ? cr_uniform(&habit, -0.08F * slot->scale, 0.35F)
                          : cr_uniform(&habit, -0.04F, 0.12F);
    } else if (code == '-' || code == '=') {
        bool ends = !hand_is_digit(next) && !hand_is_letter(next);
        slot->widen = cr_log_uniform(&habit, 0.6F, !ends ? 1.3F : code == '-' ? 4 : 1.8F) - 1;
        slot->base += ends ? cr_uniform(&habit, -0.3F, 0.35F) : cr_uniform(&habit, -0.2F, 0.1F);
        slot->gap += ends ? cr_uniform(&habit, 0, 0.25F) : 0;
        slot->gap = draft->last == '/' ? cr_uniform(&habit, -0.35F, 0.45F) : slot->gap;
    }
}

static int letters_from(const char *text) {
    int count = 0;
    while (hand_is_letter(text[count])) {
        count++;
    }
    return count;
}

// A wrong letter and a first go at the right one, which is then written over both. Digits are
// never overwritten by others: an altered amount is not one to learn to read.
static void put_mistake(hand_draft *draft, int code, hand_slot slot) {
    const int tries[] = {'a' + cr_below(draft->random, 26), code};
    float x = draft->x;
    for (int i = 0; i < CR_COUNT(tries); i++) {
        hand_put_glyph(draft, tries[i], slot);
        draft->x = x;
        draft->last = 0;
    }
}

static void put_character(hand_draft *draft, const char *text, int position, float pitch) {
    const synth_writer *writer = draft->writer;
    int code = (unsigned char)*text;
    draft->swell = 0.7F * draft->swell + hand_slip(draft, 0.055F);
    draft->bounce = 0.5F * draft->bounce + hand_slip(draft, hand_is_small(code) ? 0.025F : 0.045F);
    cr_random habit = hand_habit(writer, HAND_TOPIC_SIZES + code);
    float own_size = writer->sloppiness * cr_uniform(&habit, -0.13F, 0.13F);
    float shrunk = cr_maxf(1 - draft->shrink * (float)draft->length, 0.75F);
    hand_slot slot = {.scale = shrunk * (1 + draft->word_swell + draft->swell + own_size),
                      .base = draft->word_bounce + draft->bounce - own_size / 4,
                      .flatten = 1};
    slot.gap = writer->digit_gap * (1 + hand_slip(draft, 0.35F)) + hand_slip(draft, 0.04F);
    slot.gap = draft->last == '/' ? cr_maxf(slot.gap - 0.06F, 0.03F) : slot.gap;
    if (hand_is_digit(code)) {
        shape_digit(draft, code, &slot);
    } else if (hand_is_letter(code)) {
        if (position == 0) {
            draft->in_capitals = hand_is_capital(code) && hand_is_capital(text[1]);
        }
        shape_letter(draft, code, position, letters_from(text + 1), &slot);
    } else if (!writer->typeset) {
        shape_sign(draft, code, text[1], &slot);
    }
    if (draft->last == ',' && hand_is_digit(code) && tucks_commas(writer)) {
        slot.gap = cr_uniform(draft->random, -0.08F, 0.12F);
    } else if (draft->last == ',' || draft->last == '.') {
        slot.gap = cr_maxf(slot.gap, 0.1F) * cr_uniform(draft->random, 0.5F, 1.3F);
    }
    if (pitch > 0) {
        slot.cell = pitch;
        slot.joining = 0;
    }
    if (hand_is_letter(code) && cr_chance(draft->random, OVERWRITE_CHANCE * writer->sloppiness)) {
        put_mistake(draft, code, slot);
    }
    hand_span span = code == CR_STRUCK ? hand_put_struck(draft, slot.gap, pitch)
                                       : hand_put_glyph(draft, code, slot);
    if (code != '$' && code != '^') {
        hand_label(draft, code, span);
    }
}

static void put_space(hand_draft *draft, int next, float pitch) {
    const synth_writer *writer = draft->writer;
    bool lost = hand_is_letter(draft->last) && hand_is_letter(next) &&
                cr_chance(draft->random, LOST_GAP_CHANCE * writer->sloppiness);
    float gap = lost ? 0.12F : writer->word_gap * expf(hand_slip(draft, 0.35F));
    if (pitch == 0) {
        hand_lift_pen(draft);
        draft->word_swell = hand_slip(draft, 0.07F);
        draft->word_bounce = hand_slip(draft, 0.05F);
        draft->lean = hand_slip(draft, 0.06F);
    }
    draft->x += pitch > 0 ? pitch : gap;
    draft->spaced = true;
}

// Digits that are raised by their code rather than by braces.
static const char *put_raised(hand_draft *draft, const char *text) {
    char braced[SYNTH_MAX_TEXT] = "{";
    for (int i = 1;
         i + 1 < SYNTH_MAX_TEXT && *text >= CR_RAISED_ZERO && *text <= CR_RAISED_ZERO + 9; i++) {
        braced[i] = (char)('0' + *text++ - CR_RAISED_ZERO);
    }
    hand_put_cents(draft, braced);
    return text;
}

void hand_lay_out(hand_draft *draft, const char *text, float pitch, float rule_length) {
    bool swaps = !draft->writer->typeset && cr_chance(draft->random, SECOND_PEN_CHANCE);
    const char *swap_at = swaps ? text + cr_below(draft->random, (int)strlen(text) + 1) : nullptr;
    float shrinking =
        pitch == 0 && cr_chance(draft->random, 0.35F) ? cr_uniform(draft->random, 0, 0.3F) : 0;
    draft->shrink = shrinking * draft->writer->sloppiness / (float)(strlen(text) + 1);
    int position = 0;
    while (*text) {
        int code = (unsigned char)*text;
        if (text == swap_at) {
            take_pen(draft, hand_pen_pick(draft->random));
        }
        if (code == '{') {
            text = hand_put_cents(draft, text);
        } else if (code >= CR_RAISED_ZERO && code <= CR_RAISED_ZERO + 9) {
            text = put_raised(draft, text);
        } else {
            if (code == ' ') {
                put_space(draft, text[1], pitch);
            } else if (code == '_') {
                hand_lift_pen(draft);
                draft->x += 0.2F;
                hand_put_rule(draft, rule_length);
                draft->x += 0.1F;
            } else if (code == CR_STRUCK ||
                       (code < HAND_CODES && draft->hands->print.forms[code].count)) {
                put_character(draft, text, position, pitch);
            }
            text++;
        }
        position = hand_is_letter(code) ? position + 1 : 0;
    }
    hand_lift_pen(draft);
}
