// Pages that hold no field: the backs of checks, and what else goes through a scanner with them.
#include "base/common.h"
#include "base/random.h"
#include "pipeline/stages/kinds.h"
#include "pipeline/synth/forms/form.h"
#include "pipeline/synth/forms/phrase.h"
#include "pipeline/synth/forms/wording.h"

enum { MAX_STUB_ROWS = 10, MARGIN_MARKS = 2 + 3 * MAX_STUB_ROWS };
constexpr float MAX_MARGIN = 0.22F; // of a check's height

static form_mark *by_hand(synth_form *form, form_mark *mark, form_mark_type type) {
    mark->type = type;
    mark->writer = form_pick_writer(form);
    return mark;
}

static void endorsement(synth_form *form) {
    float x = form_chance(form, 0.5F) ? form_between(form, 0.2F, 0.4F)
                                      : form->width - form_between(form, 1.6F, 1.8F);
    float bottom = form->height - 0.15F;
    if (form_chance(form, 0.8F)) {
        form_label(form, "[ENDORSE HERE;Endorse here;SIGN HERE]", x, 0, bottom, 0.07F)->sideways =
            true;
        for (int i = 1; i <= 4; i++) {
            form_upright(form, x + 0.3F * (float)i, 0.15F, bottom);
        }
        form_label(form, "[DO NOT WRITE BELOW THIS LINE;RESERVED FOR BANK USE]", x + 1.32F, 0,
                   bottom, 0.055F)
            ->sideways = true;
    }
    int rows = SYNTH_WEIGHTED(form->random, 2, 4, 2, 2);
    for (int row = 0; row < rows; row++) {
        synth_phrase text = row == 0 ? synth_say_person(form->voice.locale, form->random)
                                     : phrase_from(row == 1 ? "[For deposit only;Mobile deposit;%9]"
                                                            : "[#;Acct ;]%8",
                                                   form->random);
        float left = x + 0.28F + 0.3F * (float)row;
        form_mark *mark = form_text(form, text, left, left + bottom - 0.3F, bottom,
                                    form_between(form, 0.11F, 0.22F));
        by_hand(form, mark, row == 0 ? MARK_SIGNATURE : MARK_HAND)->sideways = true;
    }
}

static void paragraph(synth_form *form, float left, float right, float top, int rows, float size,
                      bool written) {
    form_mark *first = nullptr;
    for (int row = 0; row < rows; row++) {
        int length = cr_min((int)((right - left) / (0.75F * size)), 100);
        synth_phrase text = synth_say_text(form->assets->lexicon, length, form->random);
        form_mark *mark = form_as_other(
            form_text(form, text, left, right, top + (float)(row + 1) * 1.9F * size, size));
        mark->labelled = size > 0.07F;
        if (written && first) {
            mark->type = MARK_HAND;
            mark->writer = first->writer;
        } else if (written) {
            first = by_hand(form, mark, MARK_HAND);
        }
    }
}

void form_lay_out_back(synth_form *form) {
    bool large = form_chance(form, 0.4F);
    form->width = large ? form_between(form, 7.7F, 8.6F) : form_between(form, 5.9F, 6.3F);
    form->height = large ? form_between(form, 3, 3.7F) : form_between(form, 2.6F, 2.85F);
    if (form_chance(form, 0.3F)) {
        form_add(form, MARK_WAVES, 1.6F, 0.1F, form->width - 1.6F, form->height - 0.1F)->size =
            form_between(form, 0.03F, 0.1F);
        form->marks[form->mark_count - 1].darkness = form_between(form, 0.1F, 0.35F);
    }
    if (form->voice.locale != CR_PAGE_INDIA) {
        endorsement(form);
    } else if (form_chance(form, 0.7F)) {
        paragraph(form, 2, 4.5F, form_between(form, 0.3F, 1.5F), 2, 0.16F, true);
    }
    if (form_chance(form, 0.5F)) {
        form_mark *mark = form_label(form, "[ORIGINAL DOCUMENT;ORIGINAL;Genuine]", form->width / 2,
                                     0.5F, form->height / 2, 0.25F);
        mark->darkness = form_between(form, 0.08F, 0.3F);
    }
    float x = form->width * form_between(form, 0.55F, 0.7F);
    for (int rows = form_chance(form, 0.6F) ? 3 + cr_below(form->random, 6) : 0; rows > 0; rows--) {
        float left = x + 0.09F * (float)rows;
        form_text(form, synth_say_text(form->assets->lexicon, 50, form->random), left,
                  left + form->height - 0.5F, form->height - 0.25F, 0.045F)
            ->sideways = true;
    }
    for (int stamps = cr_below(form->random, 3); stamps > 0; stamps--) {
        bool sideways = form_chance(form, 0.6F);
        x = form->width * form_between(form, 0.1F, 0.7F);
        form_add_stamp(form, x, form->height * (sideways ? 0.9F : form_between(form, 0.2F, 0.7F)),
                       sideways);
    }
    for (int sprays = cr_below(form->random, 3); sprays > 0; sprays--) {
        x = form->width * form_between(form, 0.2F, 0.5F);
        float y = form->height * form_between(form, 0.15F, 0.9F);
        form_mark *mark = form_label(form, "[%9 %8;%2/%2/20%2 %9%3;%4 %4 %6 %3]", x, 0, y,
                                     form_between(form, 0.08F, 0.13F));
        form_as_other(mark)->face.dots = form_chance(form, 0.5F) ? 7 : 0;
    }
}

static form_mark *some_amount(synth_form *form, float right, float y, float size, bool written) {
    synth_voice voice = {form->voice.locale, !written, false};
    synth_phrase text =
        synth_say_figures(synth_pick_amount(voice.locale, form->random), voice, form->random);
    form_mark *mark = form_as_other(form_text(form, text, right - 1.2F, right, y, size));
    mark->align = 1;
    return written ? by_hand(form, mark, MARK_HAND) : mark;
}

static void invoice(synth_form *form) {
    float right = form->width - 0.4F;
    float y =
        form_payer_block(form, 0.4F, form->width / 2, 0.25F, 0.9F) + form_between(form, 0.3F, 0.5F);
    form_label(form, "[INVOICE;STATEMENT;Remittance advice;RECEIPT;Payment coupon]", right, 1, 0.4F,
               0.14F);
    form_label(form, "[Date;Due] %n/%n/20%2  [No.;Account] %6", right, 1, 0.62F, 0.08F);
    bool ruled = form_chance(form, 0.6F);
    float size = form_between(form, 0.07F, 0.11F);
    float top = y - 0.2F;
    form_label(form, "[DESCRIPTION;Item;Reference]", 0.5F, 0, y, size);
    form_label(form, "[AMOUNT;Amount due;Net paid]", right - 0.05F, 1, y, size);
    for (int rows = 2 + cr_below(form->random, 9); rows > 0 && y < form->height - 0.6F; rows--) {
        if (ruled) {
            form_rule(form, 0.4F, right, y + 0.06F);
        }
        y += 2.6F * size;
        form_text(form,
                  rows == 1 ? phrase_from("[TOTAL;Amount enclosed;Balance due]", form->random)
                            : synth_say_memo(form->voice.locale, form->random),
                  0.5F, right - 1.4F, y, size);
        some_amount(form, right - 0.05F, y, size, rows == 1 && form_chance(form, 0.3F));
    }
    if (ruled) {
        form_box(form, 0.4F, top, right, y + 0.08F);
        form_upright(form, right - 1.35F, top, y + 0.08F);
    }
}

static void stray_micr(synth_form *form, float left, float baseline) {
    synth_phrase text = synth_say_micr(form->voice.locale, false,
                                       100 + cr_below(form->random, 9900), -1, form->random);
    form_mark *line = form_text(form, text, left, form->width - 0.25F, baseline, MICR_SIZE_INCHES);
    line->type = MARK_MICR;
    line->pitch = MICR_PITCH_INCHES;
}

static void deposit_slip(synth_form *form) {
    form->width = form_between(form, 6, 6.3F);
    form->height = form_between(form, 2.65F, 2.85F);
    form_label(form, "[DEPOSIT TICKET;DEPOSIT SLIP;Deposit;CREDIT]", form_between(form, 0.3F, 2), 0,
               0.25F, 0.1F);
    form_payer_block(form, 0.3F, 2.8F, 0.35F, 0.9F);
    form_date_line(form, 0.7F, 2.4F, 1.25F);
    form_bank_block(form, 0.3F, 2.8F, 1.65F, 2.2F);
    float left = form->width - form_between(form, 1.7F, 2.1F);
    float right = form->width - 0.25F;
    for (int row = 0; row < 6; row++) {
        float y = 0.55F + 0.3F * (float)row;
        form_box(form, left, y - 0.28F, right, y);
        form_upright(form, right - 0.4F, y - 0.28F, y);
        form_label(form,
                   row == 0   ? "CASH"
                   : row < 4  ? "CHECKS"
                   : row == 4 ? "SUBTOTAL"
                              : "NET DEPOSIT $",
                   left - 0.06F, 1, y - 0.08F, 0.06F);
        if (form_chance(form, 0.45F)) {
            some_amount(form, right - 0.05F, y - 0.05F, 0.15F, true);
        }
    }
    stray_micr(form, 0.3F, form->height - 0.2F);
}

// Rows of a remittance table, with baselines from `top` to `bottom`.
static void stub_rows(synth_form *form, float top, float bottom) {
    static const char *const ROWS[] = {
        "%n/%n/20%2    [Bill;Invoice;Inv.] %5    %n%2.%2    %n%2.%2    %n%1.%2",
        "[Date;DATE]    [Reference;Type;INVOICE]    [Balance;Discount]    [Payment;NET AMOUNT]",
        "[Checking;Operating;Total;Check amount]    %4    $%n,%3.%2"};
    float size = form_between(form, 0.07F, 0.11F);
    float leading = size * form_between(form, 1.7F, 3);
    bool ruled = form_chance(form, 0.5F);
    for (int row = 0; row < MAX_STUB_ROWS && top + leading * (float)row <= bottom; row++) {
        float y = top + leading * (float)row;
        form_text(form, phrase_from(ROWS[SYNTH_WEIGHTED(form->random, 3, 1, 1)], form->random),
                  0.3F, form->width - 1.7F, y, size);
        some_amount(form, form->width - 0.3F, y, size, false)->labelled = false;
        if (ruled) {
            form_rule(form, 0.25F, form->width - 0.25F, y + 0.04F);
        }
    }
}

// A stub that was cut off with the MICR line of the check next to it.
static void stub(synth_form *form) {
    form->width = form_between(form, 7.6F, 8.6F);
    form->height = form_between(form, 2.8F, 4);
    float y = form_payer_block(form, 0.3F, form->width / 2, 0.45F, 0.9F);
    stub_rows(form, y + 0.3F, form->height * form_between(form, 0.5F, 0.88F));
    float inset = form_between(form, -0.03F, 0.2F);
    stray_micr(form, form_between(form, 0.3F, 1.5F),
               form_chance(form, 0.6F) ? MICR_SIZE_INCHES + inset : form->height - inset);
}

void form_add_margin(synth_form *form) {
    if (form->mark_count + MARGIN_MARKS > FORM_MAX_MARKS) {
        return;
    }
    float margin = form->height * form_between(form, 0.06F, MAX_MARGIN);
    bool above = form_chance(form, 0.5F);
    for (int i = 0; above && i < form->mark_count; i++) {
        form->marks[i].top += margin;
        form->marks[i].bottom += margin;
    }
    float top = above ? 0 : form->height;
    float seam = above ? margin : top;
    form->height += margin;
    if (form_chance(form, 0.6F)) {
        form_shade(form, 0, top, form->width, top + margin, 255);
    }
    if (form_chance(form, 0.5F)) {
        form_rule(form, 0, form->width, seam)->darkness = form_between(form, 0.15F, 0.8F);
    }
    if (form_chance(form, above ? 0.5F : 0.15F)) {
        stray_micr(form, form_between(form, 0.2F, 1),
                   top + margin * form_between(form, 0.35F, 0.8F) + (above ? 0 : 0.08F));
    } else {
        stub_rows(form, top + form_between(form, above ? 0.03F : 0.13F, 0.15F), top + margin);
    }
}

static void picture(synth_form *form) {
    for (int shapes = 4 + cr_below(form->random, 12); shapes > 0; shapes--) {
        float x = form->width * form_between(form, -0.1F, 0.9F);
        float y = form->height * form_between(form, -0.1F, 0.9F);
        float right = x + cr_log_uniform(form->random, 0.4F, 4);
        float bottom = y + cr_log_uniform(form->random, 0.4F, 3);
        int kind = cr_below(form->random, 3);
        if (kind == 0) {
            form_shade(form, x, y, right, bottom, form_between(form, 0, 255));
        } else if (kind == 1) {
            form_add(form, MARK_EMBLEM, x, y, cr_minf(right, x + 2), cr_minf(bottom, y + 2));
        } else {
            form_mark *stroke = form_add(form, MARK_RULE, x, bottom, right, y);
            stroke->size = cr_log_uniform(form->random, 0.02F, 0.6F);
            stroke->darkness = form_between(form, 0.2F, 0.9F);
        }
    }
}

void form_lay_out_no_check(synth_form *form) {
    form->business = true;
    form->width = form_between(form, 5, 8.5F);
    form->height = form_chance(form, 0.65F) ? form->width * form_between(form, 0.38F, 0.5F)
                                            : form_between(form, 3.5F, 6);
    float size = form_between(form, 0.07F, 0.17F);
    switch (SYNTH_WEIGHTED(form->random, 2, 3, 4, 3, 4, 3)) {
    case 0: // white, grey or black
        form_shade(form, 0, 0, form->width, form->height,
                   127.5F * (float)SYNTH_WEIGHTED(form->random, 2, 1, 4));
        form->marks[0].darkness = 1;
        break;
    case 1:
        paragraph(form, 0.4F, form->width - 0.4F, 0.2F,
                  cr_min(12, (int)((form->height - 0.4F) / (1.9F * size))), size, size > 0.12F);
        break;
    case 2:
        invoice(form);
        break;
    case 3:
        deposit_slip(form);
        break;
    case 4:
        stub(form);
        break;
    default:
        picture(form);
    }
}
