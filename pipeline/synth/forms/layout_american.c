// Checks of the United States and Canada: personal, business, and money orders or bank checks.
#include "base/common.h"
#include "base/random.h"
#include "pipeline/stages/kinds.h"
#include "pipeline/synth/forms/form.h"
#include "pipeline/synth/forms/phrase.h"
#include "pipeline/synth/forms/wording.h"

static void date_field(synth_form *form, float right, float baseline) {
    if (form->voice.locale == CR_PAGE_CANADA && form_chance(form, 0.7F)) {
        form_date_comb(form, right, baseline - 0.05F);
    } else {
        form_date_line(form, right - form_between(form, 1.05F, 1.9F), right, baseline);
    }
}

static void footer(synth_form *form, float margin, float baseline) {
    float middle = form->width * form_between(form, 0.42F, 0.56F);
    if (form_chance(form, form->business ? 0.7F : 0.97F)) {
        form_memo_line(form, margin, middle - form_between(form, 0.05F, 0.4F), baseline);
    }
    middle += form_between(form, 0.05F, form->business ? 0.8F : 0.3F);
    float right = form->width - margin - form_between(form, 0, 0.2F);
    if (form->business && form_chance(form, 0.2F)) {
        form_rule(form, middle, right, baseline - 0.35F);
    }
    form_signature_line(form, middle, right, baseline);
    form_micr_band(
        form, form->business ? form_between(form, 0.5F, 1.5F) : form_between(form, 0.15F, 0.45F),
        form->width - 0.2F);
}

// Date, then payee and figures, then words: every personal check, and handwritten business ones.
static void lay_out_classic(synth_form *form) {
    float width = form->width;
    float height = form->height;
    float margin = form_between(form, 0.18F, 0.42F);
    float payee = height * form_between(form, 0.35F, 0.5F);
    float leading = form_between(form, 0.27F, 0.42F);
    float date = cr_maxf(0.42F, payee - form_between(form, 0.35F, 0.58F));
    float foot =
        cr_clampf(payee + leading + form_between(form, 0.5F, 0.9F), height - 0.72F, height - 0.42F);
    form_payer_block(form, margin, width * 0.48F, form_between(form, 0.13F, 0.28F), payee - 0.25F);
    if (form_chance(form, 0.96F)) {
        form_serial(form, width - form_between(form, 0.2F, 0.6F),
                    cr_minf(date - 0.2F, form_between(form, 0.26F, 0.42F)));
    }
    date_field(form, width - form_between(form, 0.25F, 1.5F), date);
    float box_right = width - form_between(form, 0.15F, 0.45F);
    float box = box_right - form_between(form, 1.0F, form->business ? 1.9F : 1.5F);
    form_payee_line(form, margin, box - form_between(form, 0.06F, 0.2F), payee, 0.35F);
    form_amount_box(form, box, box_right, payee + form_between(form, -0.04F, 0.03F));
    form_words_line(form, margin, width - form_between(form, 0.15F, 0.5F), payee + leading,
                    leading);
    if (foot > payee + leading + 0.42F && form_chance(form, 0.85F)) {
        form_bank_block(form, margin + form_between(form, 0, 0.3F), width * 0.47F,
                        payee + leading + form_between(form, 0.06F, 0.16F), foot - 0.17F);
    }
    footer(form, margin, foot);
}

// Column heads over the date, the check's number and the amount, in any place along a row.
static void headed_row(synth_form *form, float baseline, bool with_amount) {
    float cell = form_between(form, 1.15F, 1.6F);
    float right = form->width - form_between(form, 0.2F, 0.5F);
    bool boxed = form_chance(form, 0.5F);
    bool numbered = form_chance(form, 0.5F);
    int date_column = with_amount + (numbered ? cr_below(form->random, 2) : 0);
    for (int column = 0; column < with_amount + 1 + numbered; column++) {
        float left = right - cell;
        const char *head = "[CHECK NO.;NUMBER;Check Number;VENDOR NO.;ACCOUNT]";
        if (with_amount && column == 0) {
            head = "[AMOUNT;AMOUNT;CHECK AMOUNT;Amount;NET AMOUNT;PAY THIS AMOUNT]";
            form->slots[CR_LINE_COURTESY] =
                (form_slot){left + 0.04F, right - 0.04F, baseline, 0.24F, 0};
        } else if (column == date_column) {
            head = "[DATE;DATE;CHECK DATE;Date;ISSUE DATE]";
            form->slots[CR_LINE_DATE] =
                (form_slot){left + 0.04F, right - 0.04F, baseline, 0.24F, 0};
        } else {
            form_as_other(
                form_label(form, "%n[%3;%4;%6]", left + cell / 2, 0.5F, baseline - 0.05F, 0.1F));
        }
        if (boxed) {
            form_shade(form, left, baseline - 0.38F, right, baseline - 0.24F, 200);
            form_box(form, left, baseline - 0.38F, right, baseline + 0.02F);
            form_rule(form, left, right, baseline - 0.24F);
        }
        form_label(form, head, left + cell / 2, 0.5F, baseline - 0.275F,
                   cr_minf(form->label_size, 0.07F));
        right = left - (boxed ? 0 : form_between(form, 0, 0.4F));
    }
}

static void payee_address(synth_form *form, float left, float top, float bottom) {
    if (!form->voice.typed || form_chance(form, 0.25F)) {
        return;
    }
    synth_typeface face = synth_typeface_pick(form->assets->fonts, true, form->random);
    float size = form_between(form, 0.075F, 0.1F);
    for (int row = 0; row < 2 && top + 1.65F * size < bottom; row++) {
        top += 1.65F * size;
        synth_phrase text =
            (row == 0 ? synth_say_street : synth_say_town)(form->voice.locale, form->random);
        form_as_other(form_text(form, text, left, left + 2.8F, top, size))->face = face;
    }
}

static void heading(synth_form *form, float margin, float bottom) {
    float width = form->width;
    float top = form_between(form, 0.16F, 0.3F);
    if (form_chance(form, 0.35F)) {
        form_label(form,
                   "[THIS DOCUMENT HAS A COLORED BACKGROUND AND MICROPRINTING;HOLD TO LIGHT TO SEE "
                   "THE WATERMARK;"
                   "DO NOT CASH UNLESS SECURITY FEATURES ARE PRESENT]",
                   width / 2, 0.5F, top - 0.04F, 0.05F);
    }
    form_payer_block(form, margin, width * 0.42F, top, bottom);
    form_bank_block(form, width * form_between(form, 0.43F, 0.5F), width * 0.7F, top,
                    cr_minf(bottom, top + 0.4F));
    form_serial(form, width - form_between(form, 0.25F, 0.6F), top + 0.12F);
}

// The layouts of accounting programs, with the payee and an address under or over the words.
static void lay_out_voucher(synth_form *form) {
    float width = form->width;
    float margin = form_between(form, 0.2F, 0.5F);
    float row = form->height * form_between(form, 0.33F, 0.4F);
    float foot = form->height - form_between(form, 0.55F, 0.75F);
    float leading = form_between(form, 0.3F, 0.42F);
    heading(form, margin, row - 0.2F);
    int arrangement = SYNTH_WEIGHTED(form->random, 3, 3, 2, 2);
    float words = row + leading;
    float payee = words + leading;
    float box = width - form_between(form, 1.6F, 2.2F);
    float words_end = width - margin;
    if (arrangement == 0) { // a headed row, the words, the payee
        headed_row(form, row, true);
    } else if (arrangement == 1) { // the date, the words beside the figures, the payee
        date_field(form, width - form_between(form, 0.4F, 2), row - 0.08F);
        form_amount_box(form, box, width - form_between(form, 0.2F, 0.4F), words);
        words_end = box - 0.15F;
    } else if (arrangement == 2) { // the words, then the payee beside a headed row
        words = row + 0.05F;
        payee = words + leading + 0.2F;
        headed_row(form, payee - 0.02F, true);
    } else { // the payee beside the figures, then the words
        payee = words - 0.05F;
        words = payee + leading;
        headed_row(form, row - 0.12F, false);
        form_amount_box(form, box, width - form_between(form, 0.2F, 0.4F), payee);
    }
    form_words_line(form, margin, words_end, words, leading);
    float payee_end = arrangement == 2
                          ? cr_maxf(3.2F, width - 5.3F)
                          : cr_minf(box - 0.2F, width * form_between(form, 0.55F, 0.8F));
    form_payee_line(form, margin, payee_end, payee, leading);
    payee_address(form, form->slots[CR_LINE_PAYEE].left + 0.1F, cr_maxf(payee, words), foot - 0.1F);
    if (form_chance(form, 0.4F)) {
        form_label(form,
                   "[VOID AFTER %n0 DAYS;Void after 180 days;NOT VALID OVER $%n,000.00;TWO "
                   "SIGNATURES REQUIRED OVER $%n000]",
                   width - margin, 1, foot - form_between(form, 0.35F, 0.45F), 0.055F);
    }
    footer(form, margin, foot);
}

// A money order or a bank's own check: a title, and often the words first.
static void lay_out_official(synth_form *form) {
    float width = form->width;
    float margin = form_between(form, 0.2F, 0.45F);
    float first = form->height * form_between(form, 0.4F, 0.47F);
    float leading = form_between(form, 0.3F, 0.4F);
    float foot = form->height - form_between(form, 0.5F, 0.62F);
    form_bank_block(form, margin, width * 0.36F, 0.2F, first - 0.45F);
    form_as_other(form_label(
        form, "[MONEY ORDER;CASHIER'S CHECK;OFFICIAL CHECK;BANK DRAFT;Money Order;TELLER'S CHECK]",
        width * form_between(form, 0.5F, 0.56F), 0.5F, form_between(form, 0.3F, 0.42F),
        form_between(form, 0.1F, 0.15F)));
    form_serial(form, width - margin, 0.3F);
    date_field(form, width - form_between(form, 0.3F, 2.5F),
               first - form_between(form, 0.34F, 0.42F));
    bool words_first = form_chance(form, 0.6F);
    float box = width - form_between(form, 1.6F, 2.1F);
    form_amount_box(form, box, width - 0.25F, first);
    form_words_line(form, margin, words_first ? box - 0.15F : width - margin,
                    first + (words_first ? 0 : leading), leading);
    form_payee_line(form, margin, box - 0.15F, first + (words_first ? leading : 0), leading);
    form_label(form, "[REMITTER;Purchaser;FROM;Sender's address;NOT VALID OVER $1,000]", margin, 0,
               (first + leading + foot) / 2, form->label_size);
    footer(form, margin, foot);
}

void form_lay_out_american(synth_form *form) {
    int kind = SYNTH_WEIGHTED(form->random, 66, 15, 13, 6);
    static const float TYPED[] = {0.05F, 0.35F, 0.85F, 0.8F};
    form->business = kind > 0;
    form->voice.typed = form_chance(form, TYPED[kind]);
    form->width = form->business ? form_between(form, kind == 3 ? 6.8F : 7.6F, 8.6F)
                                 : form_between(form, 5.8F, form_chance(form, 0.15F) ? 7 : 6.3F);
    form->height =
        form->business ? form_between(form, 2.95F, 3.6F) : form_between(form, 2.5F, 2.9F);
    form->serial = (int)cr_log_uniform(form->random, 100, form->business ? 999999 : 9999);
    if (form->voice.locale == CR_PAGE_CANADA && !form->business) {
        form->serial %= 1000;
    }
    form_edging(form);
    if (kind <= 1) {
        lay_out_classic(form);
    } else if (kind == 2) {
        lay_out_voucher(form);
    } else {
        lay_out_official(form);
    }
}
