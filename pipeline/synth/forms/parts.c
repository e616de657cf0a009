// The preprinted pieces that checks of all kinds are put together from.
#include "base/common.h"
#include "base/random.h"
#include "pipeline/stages/kinds.h"
#include "pipeline/synth/forms/form.h"
#include "pipeline/synth/forms/phrase.h"
#include "pipeline/synth/forms/wording.h"

// Forms that a machine fills in often have no rules.
static void writing_rule(synth_form *form, float left, float right, float y) {
    if (form_chance(form, form->voice.typed && form->business ? 0.35F : 0.97F)) {
        form_rule(form, left, right, y);
    }
}

static form_mark *caption(synth_form *form, const char *pattern, float x, float anchor, float y) {
    return form_label(form, pattern, x, anchor, y, form->label_size);
}

void form_edging(synth_form *form) {
    if (form_chance(form, 0.25F)) {
        form_shade(form, 0, form->height - form_between(form, 0.45F, 0.63F), form->width,
                   form->height, 252);
    }
    if (form_chance(form, 0.2F)) {
        float x = form->width * form_between(form, 0.1F, 0.6F);
        float y = form->height * form_between(form, 0.05F, 0.35F);
        float side = form_between(form, 0.7F, 1.5F);
        form_mark *mark =
            form_add(form, MARK_WATERMARK, x, y, x + side * form_between(form, 1, 1.6F), y + side);
        mark->darkness = form_between(form, 0.06F, 0.3F);
    }
    if (form_chance(form, form->voice.locale == CR_PAGE_INDIA ? 0.1F : 0.6F)) {
        float inset = form_between(form, 0, 0.09F);
        float bottom = form->height - (form_chance(form, 0.25F) ? 0.5F : inset);
        form_add(form, MARK_BORDER, inset, inset, form->width - inset, bottom);
    }
    if (form_chance(form, 0.12F)) { // a coloured bar along the top
        form_shade(form, 0, 0, form->width, form_between(form, 0.05F, 0.13F),
                   form_between(form, 20, 170));
    }
    if (form_chance(form, 0.3F)) {
        form_label(
            form,
            "[Secure Forms;Check Printers;FORM %4;REORDER %3-%4;Stock No. %5] [%A%A-%3;%6;%2/%2]",
            form_between(form, 0.08F, 0.17F), 0, form->height * form_between(form, 0.55F, 0.8F),
            0.04F)
            ->sideways = true;
    }
}

// A name, which may have a logo beside it, over as many lines of address as there is room for.
static float address_block(synth_form *form, synth_phrase name, float size, float left, float right,
                           float top, float bottom, float logo_chance) {
    if (form_chance(form, logo_chance)) {
        float side = cr_clampf(bottom - top, 0.15F, form_between(form, 0.25F, 0.6F));
        float width = side * form_between(form, 0.9F, 1.7F);
        form_add(form, MARK_EMBLEM, left, top, left + width, top + side);
        left += width + form_between(form, 0.04F, 0.12F);
    }
    right = cr_maxf(right, left + 1);
    float align = form_chance(form, 0.3F) ? 0.5F : 0;
    phrase_case style = form_chance(form, 0.55F) ? PHRASE_UPPER : PHRASE_LOWER;
    phrase_raise(&name, 0, style);
    float y = top + size;
    form_mark *mark = form_as_other(form_text(form, name, left, right, y, size));
    mark->face = form->display_face;
    mark->align = align;
    float small = cr_minf(size * form_between(form, 0.55F, 0.9F), 0.085F);
    float leading = small * form_between(form, 1.5F, 1.9F);
    int lines = SYNTH_WEIGHTED(form->random, 1, 1, 6, 4);
    for (int i = 0; i < lines && y + leading < bottom; i++) {
        y += leading;
        synth_phrase text = i == 0 ? synth_say_street(form->voice.locale, form->random)
                            : i == 1
                                ? synth_say_town(form->voice.locale, form->random)
                                : phrase_from("[;;Ph. ;Tel: ][(%n%2) ;%n%2-]%3-%4", form->random);
        phrase_raise(&text, 0, style);
        form_text(form, text, left, right, y, small)->align = align;
    }
    return y;
}

float form_payer_block(synth_form *form, float left, float right, float top, float bottom) {
    if (form_chance(form, 0.08F)) {
        return top; // a counter check
    }
    synth_phrase name = form->business ? synth_say_business(form->voice.locale, form->random)
                                       : synth_say_person(form->voice.locale, form->random);
    return address_block(form, name, form_between(form, 0.075F, form->business ? 0.16F : 0.12F),
                         left, right, top, bottom, form->business ? 0.5F : 0.2F);
}

void form_bank_block(synth_form *form, float left, float right, float top, float bottom) {
    synth_phrase name = synth_say_bank(form->voice.locale, form->random);
    address_block(form, name, cr_minf(form_between(form, 0.06F, 0.15F), bottom - top), left, right,
                  top, bottom, 0.55F);
}

void form_serial(synth_form *form, float right, float baseline) {
    synth_phrase number =
        phrase_from(form_chance(form, 0.15F) ? "[No. ;NO. ;Check No. ;#]" : "", form->random);
    phrase_add(&number, "%0*d", form_chance(form, 0.2F) ? 6 : 3, form->serial);
    form_mark *mark =
        form_label(form, number.text, right, 1, baseline, form_between(form, 0.08F, 0.15F));
    form_as_other(mark)->face = form->display_face;
    if (form_chance(form, 0.03F)) {
        mark->type = MARK_HAND;
        mark->writer = form_pick_writer(form);
    }
    if (form->voice.locale == CR_PAGE_US && form_chance(form, 0.7F)) {
        bool below = form_chance(form, 0.35F);
        float x = below ? right : mark->left - form_between(form, 0.2F, 1.2F);
        float y = baseline + (below ? 0.13F : form_between(form, -0.08F, 0.03F));
        float size = form_between(form, 0.04F, 0.07F);
        if (below || form_chance(form, 0.7F)) {
            form_label(form, "%n[%1;]-%n[%1;%2;%3]/%n[%2;%3][;; %2]", x, 1, y, size);
        } else {
            form_label(form, "%2-%n%2", x, 0.5F, y - size, size);
            form_rule(form, x - 0.15F, x + 0.15F, y - 0.6F * size);
            form_label(form, "%n%3", x, 0.5F, y + 0.8F * size, size);
        }
    }
}

void form_date_line(synth_form *form, float left, float right, float baseline) {
    static const char *const WORDING = "[DATE;DATE;DATE;Date;Date;Date:;DATE:;Dated]";
    switch (SYNTH_WEIGHTED(form->random, 55, 20, 15, 10)) {
    case 0:
        caption(form, WORDING, left - 0.03F, 1, baseline);
        break;
    case 1:
        caption(form, WORDING, form_between(form, (left + right) / 2, right), 1,
                baseline + form->label_size + 0.03F);
        break;
    case 2:
        caption(form, "[DATE;Date]", right + 0.02F, 0, baseline);
        break;
    default:
        break;
    }
    writing_rule(form, left, right, baseline);
    form->slots[CR_LINE_DATE] = (form_slot){left, right, baseline, 0.3F, 0};
}

void form_date_comb(synth_form *form, float right, float baseline) {
    static const char *const HINTS[] = {"MMDDYYYY", "DDMMYYYY", "YYYYMMDD"};
    bool india = form->voice.locale == CR_PAGE_INDIA;
    form->comb_order = synth_pick_date_order(form->voice.locale, form->random);
    float pitch = form_between(form, india ? 0.175F : 0.15F, 0.225F);
    float left = right - 8 * pitch;
    float top = baseline - form_between(form, 0.18F, 0.26F);
    // Whole boxes, ticks on a rule, white cells, or nothing but the hints.
    int style = india ? SYNTH_WEIGHTED(form->random, 85, 6, 7, 2)
                      : SYNTH_WEIGHTED(form->random, 25, 15, 45, 15);
    float darkness = form->darkness;
    form->darkness *= form_chance(form, 0.4F) ? form_between(form, 0.3F, 1) : 1;
    if (style == 2 || form_chance(form, 0.3F)) {
        form_shade(form, left, top, right, baseline, 255);
    }
    if (style == 0) {
        form_rule(form, left, right, top);
    }
    if (style <= 1) {
        form_rule(form, left, right, baseline);
    }
    form->darkness *= style == 2 ? 0.2F : 1;
    for (int i = 0; i <= 8 && style <= 2; i++) {
        form_upright(form, left + i * pitch, style == 1 ? baseline - 0.06F : top, baseline);
    }
    form->darkness = darkness;
    bool inside = form_chance(form, 0.15F);
    float size = inside ? 0.1F : form_between(form, 0.05F, 0.08F);
    float y = inside ? baseline - 0.05F : baseline + size + form_between(form, 0.025F, 0.06F);
    form_mark *hints =
        form_text(form, phrase_from(HINTS[form->comb_order], form->random), left, right, y, size);
    hints->pitch = pitch;
    hints->align = 0.5F;
    hints->darkness *= inside ? form_between(form, 0.1F, 0.3F) : 1;
    if (form_chance(form, india ? 0.5F : 0.95F)) {
        caption(form, "[DATE;DATE;Date]", left - 0.05F, 1, baseline - form_between(form, 0, 0.12F));
    }
    form->slots[CR_LINE_DATE] = (form_slot){left, right, baseline, baseline - top, pitch};
}

void form_payee_line(synth_form *form, float left, float right, float baseline, float headroom) {
    static const char *const STACKED[][2] = {{"PAY TO THE", "ORDER OF"},
                                             {"Pay to the", "[order;Order] of"},
                                             {"PAY TO", "THE ORDER OF"},
                                             {"TO THE", "ORDER OF"}};
    float start = 0;
    if (form_chance(form, 0.75F)) {
        const char *const *rows =
            STACKED[SYNTH_WEIGHTED(form->random, 5, 4, 1, form->business ? 4 : 0)];
        float upper = caption(form, rows[0], left, 0, baseline - 1.45F * form->label_size)->right;
        start = cr_maxf(upper, caption(form, rows[1], left, 0, baseline)->right);
    } else {
        start =
            caption(form,
                    "[PAY TO THE ORDER OF;Pay to the order of;PAY TO;Pay to;PAY;Payable to][;;:]",
                    left, 0, baseline)
                ->right;
    }
    writing_rule(form, start + 0.02F, right, baseline + 0.005F);
    if (form_chance(form, form->business ? 0.15F : 0.55F)) {
        form_upright(form, right, baseline - form_between(form, 0.1F, 0.22F), baseline);
    }
    form->slots[CR_LINE_PAYEE] = (form_slot){start + 0.02F, right, baseline, headroom, 0};
}

void form_amount_box(synth_form *form, float left, float right, float baseline) {
    bool india = form->voice.locale == CR_PAGE_INDIA;
    float height = india ? form_between(form, 0.28F, 0.4F) : form_between(form, 0.21F, 0.34F);
    float bottom = baseline + form_between(form, 0, 0.05F);
    float top = bottom - height;
    float sign_size = cr_minf(form_between(form, 0.09F, 0.19F), 0.65F * height);
    const char *sign = india ? (form_chance(form, 0.88F) ? "^" : "Rs.") : "$";
    float start =
        left + sign_size * (sign[1] ? 2.2F : 0.85F) + form_between(form, 0, india ? 0.16F : 0.05F);
    float edge = form_chance(form, india ? 0.9F : 0.25F) ? left - 0.05F : start;
    int style = india ? SYNTH_WEIGHTED(form->random, 92, 3, 3, 2)
                      : SYNTH_WEIGHTED(form->random, 38, 24, 24, 14);
    if (style == 1 || (style == 0 && form_chance(form, 0.5F))) {
        form_shade(form, edge, top, right, bottom, form_chance(form, 0.9F) ? 255 : 205);
    }
    float darkness = form->darkness;
    form->darkness *= form_chance(form, 0.4F) ? form_between(form, 0.2F, 1) : 1;
    if (style == 0) {
        form_box(form, edge, top, right, bottom);
        if (india && edge < start && form_chance(form, 0.55F)) {
            form_upright(form, start, top, bottom);
        }
    } else if (style == 2) {
        form_rule(form, start, right, bottom);
    }
    form->darkness = darkness;
    if (form_chance(form, form->voice.typed ? 0.8F : 0.99F)) {
        float y = bottom - (height - sign_size) * form_between(form, 0.2F, 0.55F);
        form_label(form, sign, left, 0, y, sign_size)->face = form->display_face;
    }
    form->slots[CR_LINE_COURTESY] =
        (form_slot){start, right, bottom - (style == 2 ? 0 : 0.02F), height, 0};
}

void form_words_line(synth_form *form, float left, float right, float baseline, float headroom) {
    if (form_chance(form, form->business ? 0.6F : 0.05F)) {
        left = caption(form, "[PAY;PAY;PAY;Pay;THE SUM OF;The sum of;AMOUNT]", left, 0, baseline)
                   ->right +
               0.04F;
    }
    if (form_chance(form, form->business ? 0.3F : 0.7F)) {
        right -= form_between(form, 0.4F, 0.65F);
        form_add(form, MARK_EMBLEM, right + 0.07F, baseline - 0.13F, right + 0.19F,
                 baseline + 0.03F);
        static const char *const NOTICE[] = {"[Security;Safety;Protected]",
                                             "[features;paper;document]",
                                             "[see back;on reverse;included]"};
        for (int i = 0; i < CR_COUNT(NOTICE); i++) {
            form_label(form, NOTICE[i], right + 0.23F, 0, baseline - 0.08F + 0.05F * i, 0.03F);
        }
    }
    float end = right;
    form->voice.hundredths_printed =
        form->voice.locale == CR_PAGE_CANADA && form_chance(form, form->voice.typed ? 0.15F : 0.8F);
    if (form->voice.hundredths_printed) {
        end = caption(form, "[/100 DOLLARS;/100 DOLLARS;/ 100 Dollars;100 DOLLARS]", right, 1,
                      baseline + form_between(form, 0, 0.1F))
                  ->left;
    } else if (form_chance(form, form->voice.typed ? 0.65F : 0.97F)) {
        bool below = form_chance(form, 0.12F);
        float word =
            form_label(form, "[DOLLARS;DOLLARS;Dollars]", right, 1, baseline + (below ? 0.11F : 0),
                       form->label_size * form_between(form, 1, 1.2F))
                ->left;
        end = below ? right : word;
    }
    writing_rule(form, left, end - 0.02F, baseline + 0.005F);
    form->slots[CR_LINE_LEGAL] = (form_slot){left, end - 0.02F, baseline, headroom, 0};
}

void form_memo_line(synth_form *form, float left, float right, float baseline) {
    left =
        caption(form, "[MEMO;MEMO;Memo;FOR;For;[Memo:;RE;Note]]", left, 0, baseline)->right + 0.02F;
    writing_rule(form, left, right, baseline);
    form->slots[CR_LINE_OTHER] = (form_slot){left, right, baseline, 0.3F, 0};
}

void form_signature_line(synth_form *form, float left, float right, float baseline) {
    form_rule(form, left, right, baseline);
    if (form_chance(form, form->business ? 0.7F : 0.15F)) {
        form_label(form, "[AUTHORIZED SIGNATURE;Authorized Signature;SIGNATURE;Signature]",
                   (left + right) / 2, 0.5F, baseline + 0.08F, 0.045F);
    } else if (form_chance(form, 0.5F)) {
        form_label(form, "MP", right, 0.5F, baseline - 0.01F, 0.045F);
    }
    if (form->voice.locale == CR_PAGE_CANADA && form_chance(form, 0.4F)) {
        caption(form, "PER", left - 0.02F, 1, baseline);
    }
    form->slots[CR_LINE_SIGNATURE] = (form_slot){left, right, baseline, 0.45F, 0};
}

void form_micr_band(synth_form *form, float left, float right) {
    float room = form->height - form->slots[CR_LINE_SIGNATURE].baseline;
    float baseline = form->height - form_between(form, 0.13F, cr_clampf(room - 0.28F, 0.2F, 0.36F));
    form->slots[CR_LINE_MICR] = (form_slot){left, right, baseline, 0.2F, 0};
}
