#include "pipeline/stages/check.h"

#include "base/common.h"
#include "nn/loss.h"
#include "pipeline/stages/micr.h"

constexpr float LIKELY_FRONT = 0.5F;
constexpr float SURE_LOCALE = 0.9F;
constexpr float MICR_EVIDENCE = 2000; // odds that a line has its own country's pattern
constexpr float DOUBTFUL = -0.3F;     // a log probability that earns a second look
constexpr float SURE_SIDE = -0.02F;   // another look at an amount this likely would only repeat it
// Sizes of the figures, in pixels.
constexpr float LEAST_LEGIBLE_SIZE = 7;
constexpr float POOR_SIZE = 11;

cr_field cr_field_for(const cr_model *model, checkread_field_kind kind, checkread_locale locale,
                      const cr_image *image, const cr_located *located, cr_arena *arena) {
    static const cr_grammar_kind GRAMMARS[CHECKREAD_FIELD_KINDS] = {
        [CHECKREAD_COURTESY] = CR_GRAMMAR_COURTESY, [CHECKREAD_LEGAL] = CR_GRAMMAR_LEGAL,
        [CHECKREAD_PAYEE] = CR_GRAMMAR_TEXT,        [CHECKREAD_MICR] = CR_GRAMMAR_MICR,
        [CHECKREAD_DIGITS] = CR_GRAMMAR_DIGITS,     [CHECKREAD_TEXT] = CR_GRAMMAR_TEXT};
    // Canada's grammar prefers no order, which is also right where the country is not known.
    static const cr_grammar_kind DATES[] = {[CHECKREAD_LOCALE_AUTO] = CR_GRAMMAR_DATE_CANADA,
                                            [CHECKREAD_LOCALE_US] = CR_GRAMMAR_DATE_US,
                                            [CHECKREAD_LOCALE_CA] = CR_GRAMMAR_DATE_CANADA,
                                            [CHECKREAD_LOCALE_IN] = CR_GRAMMAR_DATE_INDIA};
    cr_grammar_kind grammar = kind == CHECKREAD_DATE ? DATES[locale] : GRAMMARS[kind];
    return (cr_field){.recognizer = kind == CHECKREAD_MICR     ? &model->micr
                                    : kind == CHECKREAD_DIGITS ? &model->digits
                                                               : &model->writing,
                      .language = {grammar, &model->grammars[grammar], nullptr},
                      .image = image,
                      .located = located,
                      .training = located && located->gradient,
                      .stretch = kind == CHECKREAD_COURTESY ? model->figures_stretch : 1,
                      .first_change = CR_UNCHANGED,
                      .arena = arena};
}

void cr_field_use_prose(cr_field *field, const cr_model *model) {
    if (field->language.kind == CR_GRAMMAR_TEXT && model->prose.graph.node_count) {
        field->language.grammar = &model->prose;
    }
}

static cr_check *locate_page(const cr_model *model, cr_page page, bool training, cr_arena *arena) {
    cr_check *check = CR_ZEROS(arena, cr_check, 1);
    check->page = page;
    cr_locate(&model->locator, &page.image, training, &check->located, arena);
    memcpy(check->kinds, check->located.page_scores, sizeof check->kinds);
    nn_log_softmax(check->kinds, CR_PAGE_KINDS);
    for (int kind = 0; kind < CR_PAGE_KINDS; kind++) {
        check->kinds[kind] = expf(check->kinds[kind]);
        check->front += kind < CR_PAGE_UPSIDE_DOWN ? check->kinds[kind] : 0;
    }
    return check;
}

cr_check *cr_check_locate(const cr_model *model, const cr_image *source, const cr_region *region,
                          bool training, cr_arena *arena) {
    cr_check *check = locate_page(model, cr_page_cut(source, region, arena), training, arena);
    if (check->front > 0.9F) {
        return check;
    }
    cr_check *turned = locate_page(model, cr_page_turn(&check->page, arena), training, arena);
    return turned->front > cr_maxf(check->front, 0.1F) ? turned : check;
}

checkread_locale cr_check_locale(const cr_check *check) {
    checkread_locale pattern = check->micr.reading_count
                                   ? cr_micr_locale(check->micr.readings[0].value.text)
                                   : CHECKREAD_LOCALE_AUTO;
    float odds[CR_PAGE_UPSIDE_DOWN], total = 0;
    int best = 0;
    for (int kind = 0; kind < CR_PAGE_UPSIDE_DOWN; kind++) {
        odds[kind] = cr_maxf(check->kinds[kind], 0.01F * check->front + 1e-9F) *
                     ((int)pattern == CHECKREAD_LOCALE_US + kind ? MICR_EVIDENCE : 1);
        total += odds[kind];
        best = odds[kind] > odds[best] ? kind : best;
    }
    return odds[best] > SURE_LOCALE * total ? (checkread_locale)(CHECKREAD_LOCALE_US + best)
                                            : CHECKREAD_LOCALE_AUTO;
}

static bool is_doubtful(const cr_field *field) {
    return field->absent < -0.1F && cr_field_best_score(field) < DOUBTFUL;
}

static void read_amount(cr_check *check, const cr_model *model, double threshold) {
    cr_field_read_page(&check->amounts[CR_COURTESY], CR_LINE_COURTESY);
    cr_field_read_page(&check->amounts[CR_LEGAL], CR_LINE_LEGAL);
    for (int pass = 0; pass < 2; pass++) {
        check->joint = cr_join(model->decision, check->amounts, nullptr);
        check->reasons = cr_review_reasons(&check->joint, check->amounts, threshold);
        if (pass || !check->reasons ||
            check->reasons & (CHECKREAD_REASON_COURTESY_BLANK | CHECKREAD_REASON_LEGAL_BLANK)) {
            return;
        }
        for (cr_field *side = check->amounts; side < check->amounts + CR_SIDES; side++) {
            if (cr_field_best_score(side) < SURE_SIDE) {
                cr_field_look_again(side);
            }
        }
    }
}

void cr_check_read(cr_check *check, const cr_model *model, checkread_locale locale,
                   double threshold, cr_arena *arena) {
    const cr_image *image = &check->page.image;
    const cr_located *located = &check->located;
    check->micr = cr_field_for(model, CHECKREAD_MICR, locale, image, located, arena);
    cr_field_read_page(&check->micr, CR_LINE_MICR);
    if (is_doubtful(&check->micr)) {
        cr_field_look_again(&check->micr);
    }
    bool banks_line = check->micr.reading_count &&
                      cr_micr_locale(check->micr.readings[0].value.text) != CHECKREAD_LOCALE_AUTO;
    if (check->front < (banks_line ? 0.01F : LIKELY_FRONT)) {
        check->reasons = CHECKREAD_REASON_NO_CHECK;
        return;
    }
    check->locale = locale ? locale : cr_check_locale(check);
    check->amounts[CR_COURTESY] =
        cr_field_for(model, CHECKREAD_COURTESY, locale, image, located, arena);
    check->amounts[CR_LEGAL] = cr_field_for(model, CHECKREAD_LEGAL, locale, image, located, arena);
    read_amount(check, model, threshold);
    const cr_field *figures = &check->amounts[CR_COURTESY];
    float size = figures->look_count ? figures->looks[0]->box.frame.size : INFINITY;
    if (size < (check->reasons ? POOR_SIZE : LEAST_LEGIBLE_SIZE) && !cr_field_is_blank(figures)) {
        check->reasons |= CHECKREAD_REASON_POOR_IMAGE;
    }
    check->date = cr_field_for(model, CHECKREAD_DATE, check->locale, image, located, arena);
    cr_field_read_page(&check->date, CR_LINE_DATE);
    if (is_doubtful(&check->date)) {
        cr_field_look_again(&check->date);
    }
    check->payee = cr_field_for(model, CHECKREAD_PAYEE, locale, image, located, arena);
    cr_field_use_prose(&check->payee, model);
    cr_field_read_page(&check->payee, CR_LINE_PAYEE);
}

bool cr_check_is_convincing(const cr_check *check) {
    constexpr float LEGIBLE = -3;
    constexpr float SURE_FRONT = 0.999F;
    return check->front > SURE_FRONT || cr_field_best_score(&check->micr) > LEGIBLE ||
           cr_field_best_score(&check->amounts[CR_LEGAL]) > LEGIBLE;
}
