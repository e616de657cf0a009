// Indian cheques: the CTS-2010 arrangement, and now and then an older one with a plain date line.
#include "base/random.h"
#include "pipeline/stages/kinds.h"
#include "pipeline/synth/forms/form.h"
#include "pipeline/synth/forms/phrase.h"
#include "pipeline/synth/forms/wording.h"

static form_mark *hindi(synth_form *form, const char *as_long_as, float x, float anchor, float y) {
    form_mark *mark = form_label(form, as_long_as, x, anchor, y, form->label_size * 1.1F);
    mark->type = MARK_DEVANAGARI;
    return mark;
}

// A label in English and Hindi, side by side or one under the other. Returns its inner edge.
static float bilingual(synth_form *form, const char *english, const char *as_long_as, float x,
                       float anchor, float y) {
    float inwards = anchor > 0 ? -0.05F : 0.05F;
    int order = SYNTH_WEIGHTED(form->random, 3, 3, anchor > 0 ? 0 : 2, 2);
    form_mark *mark = order == 0 ? hindi(form, as_long_as, x, anchor, y)
                                 : form_label(form, english, x, anchor, y, form->label_size);
    float edge = (anchor > 0 ? mark->left : mark->right) + inwards;
    if (order == 2) {
        hindi(form, as_long_as, x, anchor, y + 2 * form->label_size);
    } else if (order < 2) {
        mark = order == 1 ? hindi(form, as_long_as, edge, anchor, y)
                          : form_label(form, english, edge, anchor, y, form->label_size);
        edge = (anchor > 0 ? mark->left : mark->right) + inwards;
    }
    return edge;
}

static void heading(synth_form *form, float margin, float payee) {
    float width = form->width;
    float top = form_between(form, 0.08F, 0.2F);
    form_bank_block(form, margin, width * 0.42F, top, payee - 0.25F);
    if (form_chance(form, 0.4F)) {
        hindi(form, "abcdef ghij", margin + form_between(form, 0.6F, 2), 0, payee - 0.28F)->size =
            0.1F;
    }
    if (form_chance(form, 0.7F)) {
        float x = width * form_between(form, 0.42F, 0.48F);
        synth_phrase town = synth_say_town(CR_PAGE_INDIA, form->random);
        form_text(form, synth_say_street(CR_PAGE_INDIA, form->random), x, x + 1.7F, top + 0.08F,
                  0.06F);
        form_text(form, town, x, x + 1.7F, top + 0.19F, 0.06F);
        form_label(form, "[IFSC;IFS Code;IFSC Code][ :;:; -] %A%A%A%A0%6", x, 0, top + 0.3F, 0.06F);
    }
    float right = width - form_between(form, 0.15F, 0.45F);
    float date = payee - form_between(form, 0.34F, 0.48F);
    if (form_chance(form, 0.88F)) {
        form_date_comb(form, right, date);
    } else {
        form_date_line(form, right - form_between(form, 1.2F, 1.7F), right, date + 0.08F);
    }
    if (form_chance(form, 0.7F)) {
        bool above = date > 0.42F && form_chance(form, 0.6F);
        form_label(
            form,
            "[VALID FOR 3 MONTHS ONLY;Valid for three months from its date;VALID FOR THREE MONTHS]",
            above ? right : right - 2.2F, 1, above ? date - 0.3F : payee - 0.26F, 0.05F);
    }
}

static void account_box(synth_form *form, float left, float top) {
    float bottom = top + form_between(form, 0.22F, 0.32F);
    float right = left + form_between(form, 2.3F, 3.4F);
    float y = (top + bottom) / 2 + 0.04F;
    float edge = form_label(form, "[A/c No.;A/C NO.;Account No.;SB A/c;A/c. No]", left + 0.05F, 0,
                            y, form->label_size)
                     ->right +
                 0.06F;
    if (form_chance(form, 0.85F)) {
        form_box(form, left, top, right, bottom);
        form_upright(form, edge, top, bottom);
    }
    synth_phrase number = phrase_from("[%9%2;%9%5;%9%6;%4000%7;%9%3]", form->random);
    form_mark *mark = form_as_other(form_text(form, number, edge + 0.08F, right + 0.1F,
                                              y + form_between(form, -0.02F, 0.04F),
                                              form_between(form, 0.08F, 0.15F)));
    mark->face = synth_typeface_pick(form->assets->fonts, true, form->random);
    mark->align = form_between(form, 0, 0.5F);
    if (form_chance(form, 0.4F)) { // put there with a numbering stamp
        mark->face.tracking += form_between(form, 0.1F, 0.5F);
        mark->face.weight += 0.03F;
        mark->slope = form_between(form, -0.015F, 0.015F);
    } else if (form_chance(form, 0.12F)) {
        mark->type = MARK_HAND;
        mark->writer = form_pick_writer(form);
    }
}

static void footer(synth_form *form, float margin, float top) {
    float width = form->width;
    float foot = form->height - form_between(form, 0.66F, 0.85F);
    if (form_chance(form, 0.6F)) {
        float x = margin + form_between(form, 0, 0.3F);
        form_shade(form, x, top + 0.1F, x + form_between(form, 1, 1.6F), foot,
                   form_between(form, 150, 235));
        if (form_chance(form, 0.4F)) {
            form_label(form, "[VOID;VOID;COPY]", x + 0.1F, 0, foot - 0.1F, 0.2F)->darkness =
                form_between(form, 0.1F, 0.5F);
        }
    }
    if (form_chance(form, 0.5F)) {
        form_as_other(form_label(form, "[%A%A%A%A %6;%A%A/%4/%2;Ref %9;%6]",
                                 margin + form_between(form, 0.2F, 2), 0,
                                 form_chance(form, 0.5F) ? top + 0.08F : foot + 0.12F,
                                 form_between(form, 0.06F, 0.11F)));
    }
    float x = width * form_between(form, 0.35F, 0.5F);
    float y = foot + form_between(form, -0.2F, 0.1F);
    form_label(form,
               "[Payable at par at every branch;PAYABLE AT PAR THROUGH CLEARING;Multi-city cheque, "
               "payable at all branches]",
               x, 0.5F, y, 0.06F);
    if (form_chance(form, 0.5F)) {
        hindi(form, "abc de fgh ijklm no pqrs tuv", x, 0.5F, y - 0.14F);
    }
    float right = width - form_between(form, 0.3F, 0.6F);
    form_label(form, "[Please sign above;Please sign above;Authorised Signatory;Signature]", right,
               1, foot + 0.1F, 0.055F);
    if (form_chance(form, 0.55F)) {
        synth_phrase name = form->business ? synth_say_business(CR_PAGE_INDIA, form->random)
                                           : synth_say_person(CR_PAGE_INDIA, form->random);
        phrase_raise(&name, 0, PHRASE_UPPER);
        form_text(form, name, right - 2.2F, right, form->business ? foot - 0.5F : foot - 0.01F,
                  0.07F)
            ->align = 1;
    }
    form->slots[CR_LINE_SIGNATURE] =
        (form_slot){right - form_between(form, 1, 2), right + 0.1F, foot - 0.1F, 0.55F, 0};
    form_micr_band(form, width * form_between(form, 0.2F, 0.3F), width - 0.2F);
}

void form_lay_out_indian(synth_form *form) {
    form->business = form_chance(form, 0.25F);
    form->voice.typed = form_chance(form, form->business ? 0.35F : 0.03F);
    form->width = form_between(form, 7.7F, 8.2F);
    form->height = form_between(form, 3.45F, 3.75F);
    form->serial = cr_below(form->random, form_chance(form, 0.3F) ? 1000 : 1000000);
    form->label_size = form_between(form, 0.06F, 0.095F);
    form_edging(form);
    float margin = form_between(form, 0.22F, 0.5F);
    float right = form->width - form_between(form, 0.15F, 0.45F);
    float payee = form_between(form, 0.76F, 1.05F);
    float leading = form_between(form, 0.28F, 0.37F);
    float words = payee + leading;
    float second = words + leading;
    heading(form, margin, payee);

    bool under_labels = form_chance(form, 0.5F);
    float start = bilingual(form, "[Pay;PAY]", "abc", margin, 0, payee - 0.03F);
    float end = bilingual(form, "[or Bearer;OR BEARER;Or Bearer;or Order]", "ab cdef gh", right, 1,
                          payee - 0.03F);
    form_rule(form, under_labels ? margin : start, under_labels ? right : end, payee);
    form->slots[CR_LINE_PAYEE] = (form_slot){start, end, payee, 0.33F, 0};

    start = bilingual(form, "[Rupees;RUPEES]", "abcd", margin, 0, words - 0.03F);
    float box = right - form_between(form, 1.6F, 2.1F);
    float words_end = form_chance(form, 0.6F) ? right : box - form_between(form, 0.05F, 0.3F);
    form_rule(form, under_labels ? margin : start, words_end, words);
    form->slots[CR_LINE_LEGAL] = (form_slot){start, words_end, words, leading, 0};

    end = form_chance(form, 0.85F) ? hindi(form, "abc def", box - 0.12F, 1, second - 0.03F)->left
                                   : box - 0.1F;
    form_rule(form, margin, under_labels ? box - 0.05F : end, second);
    form->slots[CR_LINE_LEGAL_SECOND] = (form_slot){margin + 0.1F, end, second, leading, 0};
    form_amount_box(form, box, right, second + form_between(form, -0.02F, 0.1F));

    float account = second + form_between(form, 0.08F, 0.22F);
    account_box(form, margin, account);
    if (form_chance(form, 0.25F)) {
        form_add(form, MARK_EMBLEM, form->width - 0.3F, second + 0.2F, form->width - 0.08F,
                 form->height - 0.7F);
    }
    footer(form, margin, account + 0.34F);
}
