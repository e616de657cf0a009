// A page as a list of marks, in inches from its top left corner. Planning a page is cheap, so a
// crop plans a whole check and draws only the marks that reach into it.
#ifndef PIPELINE_SYNTH_FORMS_FORM_H
#define PIPELINE_SYNTH_FORMS_FORM_H

#include "pipeline/synth/forms/wording.h"
#include "pipeline/synth/hand/hand.h"
#include "pipeline/synth/surface/print.h"

struct synth_assets {
    synth_hands *hands;
    synth_fonts *fonts;
    synth_lexicon *lexicon;
};

typedef enum {
    MARK_RULE, // from (left, top) to (right, bottom), `size` wide
    MARK_SHADE,
    MARK_EMBLEM,
    MARK_WATERMARK, // an emblem, made faint
    MARK_BORDER,
    MARK_WAVES, // fine security lines, `size` apart
    // Text, which stands on `bottom` between `left` and `right`:
    MARK_PRINT,
    MARK_DEVANAGARI,
    MARK_MICR,
    MARK_HAND,
    MARK_SIGNATURE
} form_mark_type;

typedef struct {
    form_mark_type type;
    float left, top, right, bottom;
    float size, darkness;
    float grey;  // of a shade, whose opacity is `darkness`
    float align; // the share of the spare room that is left of the text
    float pitch, slope;
    bool sideways; // the text runs upwards from (left, bottom), for right - left inches
    bool loose;    // the spaces in the text are only wide gaps, and are not labelled
    bool labelled;
    bool century_printed; // of a handwritten date, which ends in a space and four digits
    cr_line_kind kind;
    synth_typeface face;
    synth_writer writer;
    synth_phrase phrase;
} form_mark;

// The room that a form leaves for a field; none if `right` is 0.
typedef struct {
    float left, right, baseline;
    float headroom; // up to the box's top or the line above
    float pitch;    // of a comb, or 0
} form_slot;

enum { FORM_MAX_MARKS = 192 };

constexpr float MICR_PITCH_INCHES = 0.125F;
constexpr float MICR_SIZE_INCHES = 0.117F;

typedef struct {
    const synth_assets *assets;
    cr_random *random;
    synth_voice voice;
    bool business;
    int serial;
    float width, height;
    synth_typeface face, display_face; // for labels, and for names
    float label_size, rule_width, darkness;
    synth_date_order comb_order;
    form_slot slots[CR_LINE_KINDS]; // CR_LINE_OTHER is the memo
    int mark_count;
    form_mark marks[FORM_MAX_MARKS];
} synth_form;

static inline float form_between(synth_form *form, float low, float high) {
    return cr_uniform(form->random, low, high);
}

static inline bool form_chance(synth_form *form, float probability) {
    return cr_chance(form->random, probability);
}

// form.c. Each mark comes back for the caller to adjust.
synth_form *form_new(const synth_assets *assets, cr_page_kind locale, cr_random *random,
                     cr_arena *arena);
form_mark *form_add(synth_form *form, form_mark_type type, float left, float top, float right,
                    float bottom);
form_mark *form_rule(synth_form *form, float left, float right, float y);
form_mark *form_upright(synth_form *form, float x, float top, float bottom);
void form_box(synth_form *form, float left, float top, float right, float bottom);
void form_shade(synth_form *form, float left, float top, float right, float bottom, float grey);
form_mark *form_text(synth_form *form, synth_phrase phrase, float left, float right, float baseline,
                     float size);
// Prints one expansion of `pattern` in about its natural width, with the share `anchor` of that
// width to the left of `x`.
form_mark *form_label(synth_form *form, const char *pattern, float x, float anchor, float baseline,
                      float size);
// Has the mark reported as writing that must not be read.
form_mark *form_as_other(form_mark *mark);

// parts.c: the pieces that layouts share. Those that return a float return their lower edge.
void form_edging(synth_form *form);
float form_payer_block(synth_form *form, float left, float right, float top, float bottom);
void form_bank_block(synth_form *form, float left, float right, float top, float bottom);
void form_serial(synth_form *form, float right, float baseline);
void form_date_line(synth_form *form, float left, float right, float baseline);
void form_date_comb(synth_form *form, float right, float baseline);
void form_payee_line(synth_form *form, float left, float right, float baseline, float headroom);
void form_amount_box(synth_form *form, float left, float right, float baseline);
void form_words_line(synth_form *form, float left, float right, float baseline, float headroom);
void form_memo_line(synth_form *form, float left, float right, float baseline);
void form_signature_line(synth_form *form, float left, float right, float baseline);
void form_micr_band(synth_form *form, float left, float right);

// The printed form, with its slots: layout_american.c, layout_indian.c.
void form_lay_out_american(synth_form *form);
void form_lay_out_indian(synth_form *form);

// fill.c: writes the fields into the slots, and their values into `sample`.
void form_fill(synth_form *form, const synth_mix *mix, synth_sample *sample);
// Now and then, leaves gaps at the separators of a handwritten number.
void form_loosen(synth_form *form, form_mark *mark);
// A writer of the form's locale.
synth_writer form_pick_writer(synth_form *form);

// extras.c: stamps, crossings and notes that a check gathers on its way.
void form_add_extras(synth_form *form);
void form_add_stamp(synth_form *form, float x, float y, bool sideways);

// other_pages.c
void form_lay_out_back(synth_form *form);
void form_lay_out_no_check(synth_form *form);
// Lengthens a finished check, above or below, by a piece of its stub or of the next check.
void form_add_margin(synth_form *form);

#endif
