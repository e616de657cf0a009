#include "pipeline/train/generated_lessons.h"

#include "base/common.h"
#include "pipeline/train/box_loss.h"
#include "pipeline/train/line_lessons.h"

static const synth_mix MIX = {.differ = 0.1F, .blank = 0.06F, .other = 0.07F};
static const float WHOLE_PAGE_SHARE = 0.3F, UPSIDE_DOWN_SHARE = 0.05F;

// Of a page's lines of each kind, the share that the recognizers learn from.
static const float LINE_SHARES[CR_LINE_KINDS] = {
    [CR_LINE_COURTESY] = 1, [CR_LINE_LEGAL] = 0.6F, [CR_LINE_LEGAL_SECOND] = 0.6F,
    [CR_LINE_DATE] = 0.5F,  [CR_LINE_PAYEE] = 0.3F, [CR_LINE_MICR] = 0.6F,
    [CR_LINE_OTHER] = 0.02F};

static const struct {
    float share;
    float trimmed; // of those, the share that is framed as a user's crop
} CROPS[SYNTH_CROP_KINDS] = {
    [SYNTH_CROP_COURTESY] = {0.36F, 0.15F}, [SYNTH_CROP_DIGITS] = {0.33F, 0.75F},
    [SYNTH_CROP_LEGAL] = {0.09F, 0.3F},     [SYNTH_CROP_DATE] = {0.06F, 0.4F},
    [SYNTH_CROP_PAYEE] = {0.03F, 0.4F},     [SYNTH_CROP_MICR] = {0.04F, 0.6F},
    [SYNTH_CROP_TEXT] = {0.09F, 0.5F}};

static void learn_crop(cr_pupil *pupil, const synth_assets *assets, synth_sample *sample) {
    int kind = 0;
    for (float left = cr_uniform(&pupil->random, 0, 1);
         kind + 1 < SYNTH_CROP_KINDS && left >= CROPS[kind].share; kind++) {
        left -= CROPS[kind].share;
    }
    synth_crop(assets, (synth_crop_kind)kind, &pupil->random, &pupil->arena, sample);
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

static void learn_page(cr_pupil *pupil, const synth_assets *assets, synth_sample *page) {
    synth_check(assets, &MIX, &pupil->random, &pupil->arena, page);
    for (const synth_line *line = page->lines; line < page->lines + page->line_count; line++) {
        if (line->text[0] && cr_chance(&pupil->random, LINE_SHARES[line->kind])) {
            cr_learn_generated_line(pupil, &page->image, line, line->kind == CR_LINE_MICR);
        }
    }
    if (pupil->frozen & CR_FREEZE_LOCATOR) {
        return;
    }
    if (cr_chance(&pupil->random, page->kind < CR_PAGE_UPSIDE_DOWN ? UPSIDE_DOWN_SHARE : 0.5F)) {
        turn_upside_down(page);
    }
    cr_located located;
    cr_locate(&pupil->model->locator, &page->image, true, &located, &pupil->arena);
    cr_pupil_note(pupil, CR_LOSS_BOXES, cr_box_loss(&located, page), 1);
    cr_locate_backward(&located, pupil->gradients, &pupil->arena);
    pupil->work += CR_LOCATOR_WORK;
}

void cr_learn_generated_parts(cr_pupil *pupil, const synth_assets *assets) {
    synth_sample *sample = CR_TAKE(&pupil->arena, synth_sample, 1);
    (cr_chance(&pupil->random, WHOLE_PAGE_SHARE) ? learn_page : learn_crop)(pupil, assets, sample);
}
