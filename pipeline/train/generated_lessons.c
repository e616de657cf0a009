#include "pipeline/train/generated_lessons.h"

#include "base/common.h"
#include "pipeline/train/box_loss.h"
#include "pipeline/train/line_lessons.h"
#include "pipeline/train/value_lessons.h"

// At their natural rate, scribbled-out words and raised digits are too rare to be learned well.
static const synth_mix MIX = {
    .differ = 0.1F, .blank = 0.06F, .other = 0.07F, .struck = 0.2F, .raised = 0.45F};
constexpr float WHOLE_PAGE_SHARE = 0.15F;
constexpr float UPSIDE_DOWN_SHARE = 0.05F;
constexpr float DATE_SHARE = 0.4F;
constexpr float GARBAGE_SHARE = 0.15F;

// Of a page's lines of each kind, the share that the recognizers learn from.
static const float LINE_SHARES[CR_LINE_KINDS] = {
    [CR_LINE_COURTESY] = 1, [CR_LINE_LEGAL] = 0.6F, [CR_LINE_LEGAL_SECOND] = 0.6F,
    [CR_LINE_DATE] = 0.5F,  [CR_LINE_PAYEE] = 0.3F, [CR_LINE_MICR] = 0.6F,
    [CR_LINE_OTHER] = 0.02F};

static const struct {
    float share;
    float trimmed; // of those, the share that is framed as a user's crop
} CROPS[SYNTH_CROP_KINDS] = {
    [SYNTH_CROP_COURTESY] = {0.5F, 0.15F}, [SYNTH_CROP_DIGITS] = {0.27F, 0.75F},
    [SYNTH_CROP_LEGAL] = {0.075F, 0.3F},   [SYNTH_CROP_DATE] = {0.06F, 0.4F},
    [SYNTH_CROP_PAYEE] = {0.02F, 0.4F},    [SYNTH_CROP_MICR] = {0.025F, 0.6F},
    [SYNTH_CROP_TEXT] = {0.05F, 0.5F}};

static void learn_crop(cr_pupil *pupil, const synth_assets *assets, synth_sample *sample) {
    int kind = 0;
    for (float left = cr_uniform(&pupil->random, 0, 1);
         kind + 1 < SYNTH_CROP_KINDS && left >= CROPS[kind].share; kind++) {
        left -= CROPS[kind].share;
    }
    synth_crop(assets, (synth_crop_kind)kind, &MIX, &pupil->random, &pupil->arena, sample);
    bool trimmed = cr_chance(&pupil->random, CROPS[kind].trimmed);
    (trimmed ? cr_learn_generated_crop : cr_learn_generated_line)(
        pupil, &sample->image, &sample->lines[0], kind == SYNTH_CROP_MICR);
}

static void turn_upside_down(synth_sample *page) {
    uint8_t *first = page->image.pixels, *last = first + page->image.width * page->image.height - 1;
    for (; first < last; first++, last--) {
        uint8_t grey = *first;
        *first = *last;
        *last = grey;
    }
    page->kind = page->kind < CR_PAGE_UPSIDE_DOWN ? CR_PAGE_UPSIDE_DOWN : page->kind;
    page->line_count = 0;
}

static void learn_boxes(cr_pupil *pupil, const cr_located *located, const synth_sample *page) {
    cr_pupil_note(pupil, CR_LOSS_BOXES, cr_box_loss(located, page), 1);
    cr_pupil_teach_locator(pupil, located);
}

static void learn_page(cr_pupil *pupil, const synth_assets *assets, synth_sample *page) {
    synth_check(assets, &MIX, &pupil->random, &pupil->arena, page);
    for (const synth_line *line = page->lines; line < page->lines + page->line_count; line++) {
        if (line->text[0] && cr_chance(&pupil->random, LINE_SHARES[line->kind])) {
            cr_learn_generated_line(pupil, &page->image, line, line->kind == CR_LINE_MICR);
        }
    }
    if (cr_chance(&pupil->random, page->kind < CR_PAGE_UPSIDE_DOWN ? UPSIDE_DOWN_SHARE : 0.5F)) {
        turn_upside_down(page);
    }
    cr_located located;
    cr_locate(&pupil->model->locator, &page->image, true, &located, &pupil->arena);
    learn_boxes(pupil, &located, page);
}

void cr_learn_generated_parts(cr_pupil *pupil, const synth_assets *assets) {
    synth_sample *sample = CR_TAKE(&pupil->arena, synth_sample, 1);
    (cr_chance(&pupil->random, WHOLE_PAGE_SHARE) ? learn_page : learn_crop)(pupil, assets, sample);
}

static const synth_line *line_of(const synth_sample *page, cr_line_kind kind) {
    for (const synth_line *line = page->lines; line < page->lines + page->line_count; line++) {
        if (line->kind == kind) {
            return line;
        }
    }
    return nullptr;
}

// Without writing that is no amount, the garbage paths would only ever be taught to lose.
static void learn_garbage(cr_pupil *pupil, const synth_sample *page) {
    bool words = cr_chance(&pupil->random, 0.7F);
    const synth_line *line = line_of(page, words ? CR_LINE_PAYEE : CR_LINE_DATE);
    if (line && (words || strpbrk(line->text, "/-abcdefghijklmnopqrstuvwxyz"))) {
        cr_cut cut = cr_usual_cut(line->frame);
        cr_learn_crop(pupil, &page->image, &cut, words ? CHECKREAD_LEGAL : CHECKREAD_COURTESY,
                      CR_GARBAGE, false);
    }
}

void cr_learn_generated_values(cr_pupil *pupil, const synth_assets *assets) {
    synth_sample *page = CR_TAKE(&pupil->arena, synth_sample, 1);
    synth_check(assets, &(synth_mix){.differ = MIX.differ, .blank = MIX.blank / 2}, &pupil->random,
                &pupil->arena, page);
    cr_value figures = cr_money(page->courtesy_cents), words = cr_money(page->legal_cents);
    cr_value date = cr_iso_date(page->date);
    bool payable = page->courtesy_cents > 0 && page->courtesy_cents == page->legal_cents;
    cr_targets targets = {.locale = (checkread_locale)(CHECKREAD_LOCALE_US + page->kind)};
    targets.values[CHECKREAD_WHOLE_CHECK] = payable ? figures.text : "";
    // A struck-out side is left unknown: it is known by its scribble, and not by its value.
    targets.values[CHECKREAD_COURTESY] = page->courtesy_cents > 0          ? figures.text
                                         : line_of(page, CR_LINE_COURTESY) ? nullptr
                                                                           : "";
    targets.values[CHECKREAD_LEGAL] = page->legal_cents > 0          ? words.text
                                      : line_of(page, CR_LINE_LEGAL) ? nullptr
                                                                     : "";
    if (page->date && cr_chance(&pupil->random, DATE_SHARE)) {
        targets.values[CHECKREAD_DATE] = date.text;
    }
    cr_check *check = CR_ZEROS(&pupil->arena, cr_check, 1);
    check->page.image = page->image;
    cr_locate(&pupil->model->locator, &page->image, true, &check->located, &pupil->arena);
    cr_learn_check(pupil, check, &targets, &CR_UNCHANGED);
    learn_boxes(pupil, &check->located, page);
    if (cr_chance(&pupil->random, GARBAGE_SHARE)) {
        learn_garbage(pupil, page);
    }
}
