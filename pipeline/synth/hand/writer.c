// Makes up a writer: whose glyphs, which pen, and the habits that shape every line.
#include "base/common.h"
#include "base/random.h"
#include "pipeline/synth/hand/glyphs.h"
#include "pipeline/synth/hand/hand.h"
#include "pipeline/synth/hand/pen.h"

// Shares of writers. What is left of each group, or is not installed, goes to the built-in models.
constexpr float TYPESET_SHARE = 0.08F;
static const float JOINED_UP_SHARE[HAND_SCHOOLS] = {0.68F, 0.45F, 0.6F};
static const float RUNNING_SHARE[HAND_SCHOOLS] = {0.4F, 0.15F, 0.3F}; // of built-in cursive
constexpr float SCRIPT_FONT_SHARE = 0.36F;                            // of those who join up
constexpr float PRINT_FONT_SHARE = 0.3F;                              // of those who print
constexpr float SCANNED_LETTER_SHARE = 0.3F;
static const float SCANNED_DIGIT_SHARE[HAND_SCHOOLS] = {0.55F, 0.4F, 0.3F};
constexpr float FONT_DIGIT_SHARE = 0.25F; // of the others whose letters are a font's

static const synth_face *pick_face(const hand_shelf *shelf, const synth_face *otherwise,
                                   cr_random *random) {
    return shelf->count ? shelf->faces[cr_below(random, shelf->count)] : otherwise;
}

static const synth_face *pick_print(const synth_hands *hands, cr_random *random) {
    float draw = cr_uniform(random, 0, 1);
    if (draw < PRINT_FONT_SHARE) {
        return pick_face(&hands->print_fonts, &hands->print, random);
    }
    return draw < PRINT_FONT_SHARE + SCANNED_LETTER_SHARE
               ? pick_face(&hands->letter_pools, &hands->print, random)
               : &hands->print;
}

static void pick_faces(const synth_hands *hands, synth_writer *writer, cr_random *random) {
    if (cr_chance(random, JOINED_UP_SHARE[writer->school])) {
        writer->letters = cr_chance(random, SCRIPT_FONT_SHARE)
                              ? pick_face(&hands->script_fonts, &hands->cursive, random)
                              : &hands->cursive;
        writer->other_letters = pick_print(hands, random);
        writer->capitals = cr_chance(random, 0.55F) ? writer->letters : writer->other_letters;
        writer->letter_joining = cr_chance(random, 0.5F) ? 1 : cr_uniform(random, 0.4F, 1);
    } else {
        writer->letters = pick_print(hands, random);
        writer->other_letters = &hands->cursive;
        writer->capitals = cr_chance(random, 0.75F) ? writer->letters : pick_print(hands, random);
        writer->letter_joining = cr_chance(random, 0.4F) ? 0 : cr_uniform(random, 0.1F, 0.85F);
    }
    float mixers = writer->school == SYNTH_HAND_INDIAN ? 0.8F : 0.4F;
    writer->mixing = cr_chance(random, mixers) ? cr_uniform(random, 0.1F, 0.5F) : 0;
    writer->digits = &hands->print;
    if (cr_chance(random, SCANNED_DIGIT_SHARE[writer->school])) {
        writer->digits = pick_face(&hands->digit_writers, &hands->print, random);
    } else if (writer->letters->x_height > 0 && cr_chance(random, FONT_DIGIT_SHARE)) {
        writer->digits = writer->letters;
    }
}

// Between `low` and `high`, and mostly near their geometric mean.
static float pick_scale(cr_random *random, float low, float high) {
    float first = cr_log_uniform(random, low, high);
    return (first + cr_log_uniform(random, low, high)) / 2;
}

static void pick_proportions(synth_writer *writer, cr_random *random) {
    bool joined_up = writer->letters->style != HAND_PRINT;
    float lean = joined_up ? 0.24F : 0.1F;
    lean *= writer->school == SYNTH_HAND_INDIAN ? 0.6F : 1;
    writer->slant = cr_clampf(lean + 0.2F * cr_normal(random), -0.35F, 0.8F);
    float width = pick_scale(random, 0.7F, 1.75F);
    writer->digit_width = width * (writer->school == SYNTH_HAND_EUROPEAN ? 1.15F : 1.03F);
    writer->letter_width = width * pick_scale(random, 0.75F, 1.4F);
    writer->x_height =
        joined_up ? pick_scale(random, 0.32F, 0.72F) : pick_scale(random, 0.42F, 0.85F);
    if (joined_up && writer->x_height < 0.45F) { // a low hand runs wide
        writer->letter_width *= cr_uniform(random, 1, 1.6F);
    }
    writer->ascender = pick_scale(random, 0.8F, 1.3F);
    writer->descender = pick_scale(random, 0.3F, 0.8F);
    writer->digit_gap = cr_chance(random, 0.2F) ? cr_uniform(random, -0.02F, 0.06F)
                                                : pick_scale(random, 0.04F, 0.55F);
    writer->letter_gap = pick_scale(random, 0.04F, joined_up ? 0.4F : 0.28F);
    writer->word_gap = pick_scale(random, 0.3F, 1.6F);
}

static void pick_habits(synth_writer *writer, cr_random *random) {
    bool european = writer->school == SYNTH_HAND_EUROPEAN;
    writer->sloppiness = (cr_uniform(random, 0.15F, 1.35F) + cr_uniform(random, 0.15F, 1.35F)) / 2;
    writer->fickleness = cr_uniform(random, 0.05F, 0.4F);
    writer->digit_joining = cr_chance(random, 0.2F) ? cr_uniform(random, 0.1F, 0.6F) : 0;
    writer->zero_joining =
        cr_chance(random, european ? 0.45F : 0.28F) ? cr_uniform(random, 0.5F, 1) : 0;
    writer->zero_size = cr_chance(random, writer->school == SYNTH_HAND_AMERICAN ? 0.4F : 0.65F)
                            ? cr_uniform(random, 0.55F, 0.92F)
                            : 0.97F;
    writer->trailing = cr_chance(random, 0.4F) ? cr_uniform(random, 0.1F, 0.5F) : 0;
    writer->hooks = cr_chance(random, 0.45F) ? cr_uniform(random, 0.1F, 0.6F) : 0.02F;
    writer->tails = cr_chance(random, 0.6F) ? cr_log_uniform(random, 0.08F, 0.5F) : 0;
}

// A practised, fast cursive: the pen stays down, small letters are low humps far apart, and the
// ends of words trail off.
static void make_running(synth_writer *writer, cr_random *random) {
    writer->letter_joining = 1;
    writer->mixing = 0;
    writer->slant = cr_uniform(random, 0.2F, 0.85F);
    writer->x_height = cr_uniform(random, 0.3F, 0.5F);
    writer->letter_width = cr_uniform(random, 1, 1.7F);
    writer->letter_gap = cr_uniform(random, 0.16F, 0.42F);
    writer->trailing = cr_uniform(random, 0.15F, 0.6F);
    writer->tails = cr_uniform(random, 0.15F, 0.7F);
    writer->pen.width = cr_minf(writer->pen.width, 0.075F);
}

// A script font from a printer, as on specimen checks and those that a program fills in.
static synth_writer typeset_writer(const synth_face *font, synth_school school, cr_random *random) {
    synth_writer writer = {
        .school = school,
        .digits = font,
        .capitals = font,
        .letters = font,
        .other_letters = font,
        .typeset = true,
        .pen = {.shade = 1},
        .slant = font->slant,
        .x_height = font->x_height,
        .ascender = 1,
        .descender = HAND_X_HEIGHT,
        .zero_size = 1,
    };
    writer.pen.width = cr_chance(random, 0.3F) ? cr_uniform(random, 0, 0.05F) : 0; // emboldens
    writer.digit_width = writer.letter_width = pick_scale(random, 0.85F, 1.45F);
    writer.slant += cr_chance(random, 0.3F) ? cr_uniform(random, -0.1F, 0.25F) : 0;
    writer.word_gap = cr_uniform(random, 0.5F, 0.9F);
    writer.digit_gap = writer.letter_gap = 0.15F; // beside a glyph that the font lacks
    return writer;
}

synth_writer synth_writer_pick(const synth_hands *hands, synth_school school, cr_random *random) {
    if (cr_chance(random, TYPESET_SHARE)) {
        const hand_shelf *fonts =
            cr_chance(random, 0.6F) ? &hands->script_fonts : &hands->print_fonts;
        const synth_face *font = pick_face(fonts, &hands->print, random);
        if (font->outlined) {
            return typeset_writer(font, school, random);
        }
    }
    synth_writer writer = {.habits = cr_random_bits(random), .school = school};
    pick_faces(hands, &writer, random);
    pick_proportions(&writer, random);
    pick_habits(&writer, random);
    writer.pen = hand_pen_pick(random);
    if (writer.letters == &hands->cursive && cr_chance(random, RUNNING_SHARE[school])) {
        make_running(&writer, random);
    }
    return writer;
}
