#include "pipeline/stages/item.h"

#include "base/common.h"
#include "nn/exponential.h"
#include "pipeline/stages/micr.h"
#include "pipeline/stages/spelling.h"

#include <stdio.h>

constexpr double SURE_SIGNATURE = 0.95;
constexpr double SURE_BACK = 0.9;
constexpr double SOME_AGREEMENT = 0.002; // below it, the words prevail
constexpr float LEAST_READING = -12;     // a value less likely than this is not given
enum { STALE_MONTHS = 6, INDIAN_STALE_MONTHS = 3 };

typedef struct {
    cr_point low, high;
} bounds;

static const bounds NOTHING = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

static void include_frame(bounds *all, const cr_page *page, const cr_frame *frame) {
    for (int corner = 0; corner < 4; corner++) {
        float along =
            (corner & 1 ? 1 : -1) * ((frame->right - frame->left) / 2 + 0.3F * frame->size);
        cr_point point = {(frame->left + frame->right) / 2 + along,
                          frame->middle + frame->slope * along +
                              (corner & 2 ? 0.85F : -0.75F) * frame->size};
        point = page ? cr_page_to_source(page, point) : point;
        all->low = (cr_point){cr_minf(all->low.x, point.x), cr_minf(all->low.y, point.y)};
        all->high = (cr_point){cr_maxf(all->high.x, point.x), cr_maxf(all->high.y, point.y)};
    }
}

static checkread_box box_within(bounds all, const cr_image *source) {
    int x = (int)cr_clampf(all.low.x, 0, source->width - 1);
    int y = (int)cr_clampf(all.low.y, 0, source->height - 1);
    return (checkread_box){x, y, (int)cr_clampf(ceilf(all.high.x), x + 1, source->width) - x,
                           (int)cr_clampf(ceilf(all.high.y), y + 1, source->height) - y};
}

static void describe(const cr_field *field, checkread_field_kind kind, const cr_page *page,
                     const cr_image *source, const cr_item_rules *rules, checkread_field *out) {
    if (cr_field_is_blank(field)) {
        return;
    }
    bool free = field->language.kind >= CR_GRAMMAR_MICR;
    const cr_reading *best = field->reading_count ? field->readings : nullptr;
    const char *value = best && (free || best->score > LEAST_READING) ? best->value.text : nullptr;
    cr_transcript transcript = cr_field_transcribe(field, value);
    bounds all = NOTHING;
    include_frame(&all, page, &transcript.look->box.frame);
    if (transcript.look->runs_on) {
        include_frame(&all, page, &transcript.look->second.frame);
    }
    out->present = true;
    out->box = box_within(all, source);
    out->confidence = value ? expf(best->score) : 0;
    cr_from_alphabet(transcript.text.text, out->text, sizeof out->text);
    bool as_written = field->language.kind == CR_GRAMMAR_TEXT && !field->language.constraint;
    snprintf(out->value, sizeof out->value, "%.255s", !value ? "" : as_written ? out->text : value);
    if (kind == CHECKREAD_PAYEE && rules->payees) {
        cr_payee_match match = cr_payees_match(rules->payees, field);
        if (match.name) {
            snprintf(out->text, sizeof out->text, "%s", match.name);
            memcpy(out->value, out->text, sizeof out->value);
            out->confidence = match.confidence;
        }
    }
    out->accepted = transcript.struck < 0.5F && out->confidence >= rules->field_threshold;
}

static unsigned date_flags(const checkread_field *field, int today, checkread_locale locale) {
    int date = cr_date_number(field->value);
    if (!date || field->confidence < 0.6) { // so neither of two equal orders raises a flag
        return 0;
    }
    int month =
        date / 100 % 100 + (locale == CHECKREAD_LOCALE_IN ? INDIAN_STALE_MONTHS : STALE_MONTHS);
    int last_day = (date / 10000 + (month > 12)) * 10000 + (month > 12 ? month - 12 : month) * 100 +
                   date % 100;
    return date > today ? CHECKREAD_FLAG_POST_DATED : today > last_day ? CHECKREAD_FLAG_STALE : 0;
}

static void split_micr(checkread_item *item) {
    const char *line = item->fields[CHECKREAD_MICR].text;
    item->micr = cr_micr_split(line);
    if (cr_micr_locale(line) == CHECKREAD_LOCALE_US && !cr_routing_is_valid(item->micr.routing)) {
        item->flags |= CHECKREAD_FLAG_ROUTING_CHECKSUM;
        item->fields[CHECKREAD_MICR].accepted = false;
    }
    if (item->micr.amount[0] && item->amount_count &&
        cr_cents(item->micr.amount) != item->amounts[0].cents) {
        item->flags |= CHECKREAD_FLAG_MICR_AMOUNT_DIFFERS;
    }
}

static void list_amounts(const cr_check *check, checkread_item *item) {
    const cr_joint *joint = &check->joint;
    const checkread_field *words = &item->fields[CHECKREAD_LEGAL];
    const checkread_field *figures = &item->fields[CHECKREAD_COURTESY];
    const char *first = joint->count ? joint->candidates[0].value.text : "";
    if (check->reasons && (joint->candidates[0].confidence < SOME_AGREEMENT ||
                           (!words->present && !figures->present))) {
        bool words_prevail = words->confidence > 0.5 || words->confidence > figures->confidence;
        first = words_prevail ? words->value : figures->value;
    }
    for (int pass = 0; *first && pass < 2; pass++) {
        for (const cr_candidate *c = joint->candidates; c < joint->candidates + joint->count; c++) {
            bool plausible = cr_maxf(c->sides[CR_COURTESY], c->sides[CR_LEGAL]) > -5;
            bool is_first = strcmp(c->value.text, first) == 0;
            if ((pass ? !is_first && plausible : is_first) &&
                item->amount_count < CHECKREAD_MAX_CANDIDATES) {
                item->amounts[item->amount_count++] =
                    (checkread_amount){cr_cents(c->value.text), c->confidence};
            }
        }
    }
}

static void find_signature(const cr_check *check, const cr_image *source, checkread_item *item) {
    cr_box box;
    float signed_odds =
        cr_locate_boxes(&check->located, CR_LINE_SIGNATURE, -30, 1, &box) ? box.score : -30;
    item->signature.present = signed_odds > -1;
    item->signature.confidence = nn_logistic(fabsf(signed_odds + 1));
    item->signature.accepted = item->signature.confidence >= SURE_SIGNATURE;
    if (item->signature.present) {
        bounds all = NOTHING;
        include_frame(&all, &check->page, &box.frame);
        item->signature.box = box_within(all, source);
    } else {
        item->flags |= CHECKREAD_FLAG_UNSIGNED;
    }
}

void cr_item_from_check(const cr_check *check, const cr_image *source, const cr_item_rules *rules,
                        checkread_item *item) {
    *item = (checkread_item){.reasons = check->reasons, .locale = check->locale};
    for (int i = 0; i < 4; i++) {
        item->corners[i][0] = check->page.region.corners[i].x;
        item->corners[i][1] = check->page.region.corners[i].y;
    }
    if (check->reasons & CHECKREAD_REASON_NO_CHECK) {
        item->decision = check->kinds[CR_PAGE_BACK] > SURE_BACK ? CHECKREAD_SKIP : CHECKREAD_REVIEW;
        return;
    }
    const cr_field *fields[] = {[CHECKREAD_COURTESY] = &check->amounts[CR_COURTESY],
                                [CHECKREAD_LEGAL] = &check->amounts[CR_LEGAL],
                                [CHECKREAD_DATE] = &check->date,
                                [CHECKREAD_PAYEE] = &check->payee,
                                [CHECKREAD_MICR] = &check->micr};
    for (int kind = CHECKREAD_COURTESY; kind <= CHECKREAD_MICR; kind++) {
        describe(fields[kind], (checkread_field_kind)kind, &check->page, source, rules,
                 &item->fields[kind]);
    }
    item->decision = check->reasons ? CHECKREAD_REVIEW : CHECKREAD_ACCEPT;
    list_amounts(check, item);
    split_micr(item);
    find_signature(check, source, item);
    item->flags |= date_flags(&item->fields[CHECKREAD_DATE], rules->today, item->locale);
}

void cr_item_from_crop(const cr_field *field, checkread_field_kind kind, const cr_item_rules *rules,
                       checkread_item *item) {
    *item = (checkread_item){};
    for (int i = 0; i < 4; i++) {
        item->corners[i][0] = i == 1 || i == 2 ? field->image->width : 0;
        item->corners[i][1] = i >= 2 ? field->image->height : 0;
    }
    describe(field, kind, nullptr, field->image, rules, &item->fields[kind]);
    split_micr(item);
    // The decision is about an amount, and one side alone never settles that.
    bool money = kind == CHECKREAD_COURTESY || kind == CHECKREAD_LEGAL;
    item->decision = item->fields[kind].accepted && !money ? CHECKREAD_ACCEPT : CHECKREAD_REVIEW;
    item->reasons = !item->fields[kind].accepted ? CHECKREAD_REASON_LOW_CONFIDENCE
                    : kind == CHECKREAD_COURTESY ? CHECKREAD_REASON_LEGAL_BLANK
                    : kind == CHECKREAD_LEGAL    ? CHECKREAD_REASON_COURTESY_BLANK
                                                 : 0;
}
