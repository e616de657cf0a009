// What a check gathers besides its fields, none of which may be read as one.
#include "base/random.h"
#include "pipeline/image/image.h"
#include "pipeline/stages/kinds.h"
#include "pipeline/synth/forms/form.h"
#include "pipeline/synth/forms/phrase.h"
#include "pipeline/synth/forms/wording.h"
#include "pipeline/synth/surface/print.h"

#include <math.h>

void form_add_stamp(synth_form *form, float x, float y, bool sideways) {
    synth_typeface face = synth_typeface_pick(form->assets->fonts, true, form->random);
    face.wear = form_between(form, 0.1F, 0.8F);
    float size = form_between(form, 0.07F, 0.13F);
    float slope = sideways ? 0 : 0.1F * cr_normal(form->random);
    float darkness = form_between(form, 0.3F, 0.85F);
    int rows = 1 + cr_below(form->random, 4);
    for (int row = 0; row < rows; row++) {
        synth_phrase text =
            row == 0 ? phrase_from("[PAID;RECEIVED;FOR DEPOSIT ONLY;POSTED;CLEARING;PROCESSED;PAY "
                                   "ANY BANK;TELLER %2]",
                                   form->random)
            : row == 1
                ? synth_say_date(synth_pick_date(form->random),
                                 (synth_voice){form->voice.locale, true, false}, form->random)
            : row == 2 ? synth_say_bank(form->voice.locale, form->random)
                       : phrase_from("[%9;%4 %6;%3-%7]", form->random);
        phrase_raise(&text, 0, PHRASE_UPPER);
        float step = 1.6F * size * (float)row;
        float left = sideways ? x + step : x;
        form_mark *mark =
            form_text(form, text, left, left + 16 * size, sideways ? y : y + step, size);
        mark->face = face;
        mark->align = 0.5F;
        mark->slope = slope;
        mark->sideways = sideways;
        mark->darkness = darkness;
    }
}

// Two strokes across the top left corner, which keep a cheque from being cashed at the counter.
static void cross(synth_form *form) {
    float reach = form_between(form, 0.6F, 1.3F);
    float gap = form_between(form, 0.1F, 0.28F);
    for (int i = 0; i < 2; i++) {
        float far = reach + gap * (float)i * 1.6F;
        form_add(form, MARK_RULE, 0.05F, far * 0.62F, far, 0.04F)->size = 0.012F;
    }
    if (gap > 0.17F) {
        form_mark *words =
            form_label(form, "[A/c Payee;A/C PAYEE;A/c payee only;& Co.]", reach / 2 + gap * 0.7F,
                       0.5F, reach * 0.31F + gap * 0.8F, 0.08F);
        words->type = form_chance(form, 0.6F) ? MARK_HAND : MARK_PRINT;
        words->writer = form_pick_writer(form);
        words->slope = -0.6F;
    }
}

// A clerk's note, in the free space at the top or above the memo.
static void annotate(synth_form *form) {
    bool at_top = form_chance(form, 0.65F);
    float x = form->width * form_between(form, at_top ? 0.3F : 0.25F, 0.45F);
    float y =
        at_top ? form_between(form, 0.25F, 0.45F) : form->height - form_between(form, 0.7F, 0.85F);
    form_mark *note =
        form_label(form, "[#%4;DL %7;%3-%4;OK %A%A;Acct %5;%n%1.%2;Inv %4;%A%A;exp %n/%2]", x, 0, y,
                   form_between(form, 0.09F, 0.16F));
    form_as_other(note)->type = MARK_HAND;
    note->writer = form_pick_writer(form);
    note->slope = 0.04F * cr_normal(form->random);
}

// A loop around a field, as a clerk draws it.
static void ring(synth_form *form, const form_slot *slot) {
    enum { SEGMENTS = 20 };
    float half_width = (slot->right - slot->left) / 2 + form_between(form, 0.05F, 0.25F);
    float half_height = form_between(form, 0.15F, 0.25F);
    float start = form_between(form, 0, 6);
    float darkness = form_between(form, 0.3F, 0.9F);
    cr_point last = {0, 0};
    for (int i = 0; i <= SEGMENTS; i++) {
        float angle = start + 6.4F * (float)i / SEGMENTS;
        cr_point at = {(slot->left + slot->right) / 2 + half_width * cosf(angle),
                       slot->baseline - 0.1F + half_height * sinf(angle)};
        if (i > 0) {
            form_mark *stroke = form_add(form, MARK_RULE, last.x, last.y, at.x, at.y);
            stroke->size = 0.011F;
            stroke->darkness = darkness;
        }
        last = at;
    }
}

// Small print in no set place, such as a notice or a caption.
static void scatter_print(synth_form *form) {
    for (int count = 1 + cr_below(form->random, 3); count > 0; count--) {
        const form_slot *above = &form->slots[CR_LINE_LEGAL];
        float x = form->width * form_between(form, 0.35F, 0.6F);
        float y = form_chance(form, 0.5F) ? form_between(form, 0.15F, 0.4F)
                                          : above->baseline + form_between(form, 0.15F, 0.5F);
        if (y > 0.4F && (form->voice.locale == CR_PAGE_INDIA ||
                         above->baseline < form->slots[CR_LINE_PAYEE].baseline)) {
            continue; // another field is there
        }
        synth_phrase text =
            synth_say_text(form->assets->lexicon, 8 + cr_below(form->random, 20), form->random);
        form_text(form, text, x, x + 1.3F, y, form_between(form, 0.045F, 0.09F))->face =
            form->display_face;
    }
}

void form_add_extras(synth_form *form) {
    bool india = form->voice.locale == CR_PAGE_INDIA;
    if (form_chance(form, india ? 0.2F : 0.01F)) {
        cross(form);
    }
    if (form_chance(form, 0.04F)) {
        static const cr_line_kind RINGED[] = {CR_LINE_COURTESY, CR_LINE_DATE, CR_LINE_LEGAL,
                                              CR_LINE_PAYEE};
        ring(form, &form->slots[RINGED[SYNTH_WEIGHTED(form->random, 4, 2, 1, 1)]]);
    }
    if (form_chance(form, 0.15F)) {
        scatter_print(form);
    }
    if (form_chance(form, 0.12F)) {
        annotate(form);
    }
    if (form_chance(form, 0.1F)) {
        float x = form->width * form_between(form, 0.1F, 0.7F);
        form_add_stamp(form, x, form->height * form_between(form, 0.1F, 0.7F), false);
    }
    if (form_chance(form, 0.07F)) {
        float y = form->height * form_between(form, 0.45F, 0.75F);
        form_mark *mark = form_label(form, "[VOID;SPECIMEN;SAMPLE;COPY;NON-NEGOTIABLE]",
                                     form->width / 2, 0.5F, y, form_between(form, 0.2F, 0.45F));
        mark->darkness = form_between(form, 0.1F, 0.45F);
        mark->slope = form_chance(form, 0.5F) ? form_between(form, -0.35F, 0) : 0;
    }
    if (form_chance(form, 0.06F)) { // a tick, or a slip of the pen
        float x = form->width * form_between(form, 0.1F, 0.9F);
        float y = form->height * form_between(form, 0.2F, 0.8F);
        form_add(form, MARK_RULE, x - 0.06F, y - 0.08F, x, y)->size = 0.012F;
        form_add(form, MARK_RULE, x, y, x + form_between(form, 0.15F, 0.6F), y - 0.3F)->size =
            0.012F;
    }
}
