// A sample is made in three steps: plan a form and fill it in (forms/), draw its marks on paper,
// and scan the result (surface/).
#include "pipeline/synth/synth.h"

#include "base/arena.h"
#include "base/common.h"
#include "base/error.h"
#include "base/random.h"
#include "pipeline/image/image.h"
#include "pipeline/stages/kinds.h"
#include "pipeline/synth/forms/draw.h"
#include "pipeline/synth/forms/form.h"
#include "pipeline/synth/forms/phrase.h"
#include "pipeline/synth/forms/pose.h"
#include "pipeline/synth/forms/wording.h"
#include "pipeline/synth/hand/hand.h"
#include "pipeline/synth/surface/paper.h"
#include "pipeline/synth/surface/print.h"
#include "pipeline/synth/surface/scanner.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// What a crop shows around its line, in sizes.
constexpr float CROP_REACH_ACROSS = 1.5F;
constexpr float CROP_REACH_ALONG = 2;
constexpr float LEAST_SIZE_PIXELS = 15; // of the digits of an amount or a date
constexpr float RAISED_SIZES = 0.7F;    // what raised cents make a line's size count for
constexpr float MARGIN_CHANCE = 0.08F;
constexpr float HIGHEST_DPI = 240;
static const synth_frailty STURDY = {.size = 0.2F, .darkness = 1}; // in inches

synth_assets *synth_assets_open(const synth_sources *sources, cr_error *error) {
    synth_assets *assets = calloc(1, sizeof *assets);
    if (!assets) {
        cr_fail(error, "out of memory");
        return nullptr;
    }
    assets->hands = synth_hands_open(sources, error);
    assets->fonts = assets->hands ? synth_fonts_open(sources, error) : nullptr;
    if (!assets->fonts) {
        synth_assets_free(assets);
        return nullptr;
    }
    assets->lexicon = synth_lexicon_open();
    return assets;
}

void synth_assets_free(synth_assets *assets) {
    if (!assets) {
        return;
    }
    synth_lexicon_free(assets->lexicon);
    if (assets->fonts) {
        synth_fonts_free(assets->fonts);
    }
    if (assets->hands) {
        synth_hands_free(assets->hands);
    }
    free(assets);
}

static synth_form *begin(const synth_assets *assets, cr_random *random, cr_arena *arena,
                         synth_sample *sample) {
    sample->kind = (cr_page_kind)SYNTH_WEIGHTED(random, 55, 11, 34);
    sample->line_count = 0;
    sample->courtesy_cents = sample->legal_cents = -1;
    sample->date = 0;
    sample->raised_cents = false;
    return form_new(assets, sample->kind, random, arena);
}

static void plan_check(synth_form *form, const synth_mix *mix, synth_sample *sample) {
    if (form->voice.locale == CR_PAGE_INDIA) {
        form_lay_out_indian(form);
    } else {
        form_lay_out_american(form);
    }
    form_fill(form, mix, sample);
    form_add_extras(form);
}

static bool holds_value(cr_line_kind kind) {
    return kind == CR_LINE_COURTESY || kind == CR_LINE_LEGAL || kind == CR_LINE_LEGAL_SECOND ||
           kind == CR_LINE_DATE;
}

// Lowers `writing`, whose size is in inches, to what `mark` can stand.
static void heed(synth_frailty *writing, const form_mark *mark) {
    float size = mark->size * (strchr(mark->phrase.text, '{') ? RAISED_SIZES : 1);
    const synth_pen *pen = &mark->writer.pen;
    float flow = mark->type == MARK_HAND ? pen->shade * (1 - pen->contrast / 2) : 1;
    writing->size = cr_minf(writing->size, size);
    writing->darkness = cr_minf(writing->darkness, mark->darkness * flow);
}

// Returns a resolution that is fine enough for `writing`, and turns its size into pixels.
static float pick_dpi(synth_frailty *writing, cr_random *random) {
    float dpi = cr_chance(random, 0.85F) ? cr_uniform(random, 140, 205)
                                         : cr_uniform(random, 100, HIGHEST_DPI);
    dpi = cr_clampf(LEAST_SIZE_PIXELS / writing->size, dpi, HIGHEST_DPI);
    writing->size *= dpi;
    return dpi;
}

// The paper's pattern fades as the pen does, or it would pass any threshold that the pen passes.
static void lay_paper(cr_image *image, float dpi, synth_frailty writing, cr_random *random,
                      cr_arena *arena) {
    synth_paper(image, dpi, random, arena);
    uint16_t kept = (uint16_t)(256 * cr_minf(0.15F + writing.darkness, 1));
    uint8_t *pixels = image->pixels;
    for (int i = 0, count = image->width * image->height; i < count; i++) {
        pixels[i] = (uint8_t)(255 - ((uint16_t)((255 - pixels[i]) * kept) >> 8));
    }
}

void synth_check(const synth_assets *assets, const synth_mix *mix, cr_random *random,
                 cr_arena *arena, synth_sample *sample) {
    synth_form *form = begin(assets, random, arena, sample);
    if (!cr_chance(random, mix->other)) {
        plan_check(form, mix, sample);
        if (cr_chance(random, MARGIN_CHANCE)) {
            form_add_margin(form);
        }
    } else if (cr_chance(random, 0.45F)) {
        sample->kind = CR_PAGE_BACK;
        form_lay_out_back(form);
    } else {
        sample->kind = CR_PAGE_NO_CHECK;
        form_lay_out_no_check(form);
    }
    synth_frailty writing = STURDY;
    for (int i = 0; i < form->mark_count; i++) {
        if (form->marks[i].labelled && holds_value(form->marks[i].kind)) {
            heed(&writing, &form->marks[i]);
        }
    }
    float dpi = pick_dpi(&writing, random);
    sample->image = cr_image_new(arena, (int)(form->width * dpi), (int)(form->height * dpi), 255);
    lay_paper(&sample->image, dpi, writing, random, arena);
    form_canvas canvas = {form, sample, arena, dpi, 0, 0};
    for (int i = 0; i < form->mark_count; i++) {
        form_draw(&canvas, &form->marks[i]);
    }
    if (cr_chance(random, 0.5F)) {
        synth_pose(sample, random, arena);
    }
    synth_scan(&sample->image, dpi, writing, random, arena);
}

static form_mark *find_field(synth_form *form, cr_line_kind kind) {
    for (int i = 0; i < form->mark_count; i++) {
        if (form->marks[i].labelled && form->marks[i].kind == kind) {
            return &form->marks[i];
        }
    }
    return nullptr;
}

static void make_digits(synth_form *form, form_mark *mark) {
    mark->phrase = synth_say_digits(form->random);
    if (form_chance(form, 0.85F)) {
        mark->type = MARK_HAND;
        mark->size = form_between(form, 0.11F, 0.24F);
    }
    if (form_chance(form, 0.75F)) {
        mark->writer = synth_writer_pick(form->assets->hands, SYNTH_HAND_EUROPEAN, form->random);
    }
    mark->right = mark->left +
                  mark->size * (float)strlen(mark->phrase.text) * form_between(form, 0.7F, 1.4F) +
                  0.1F;
    mark->loose = false;
    form_loosen(form, mark);
    if (form_chance(form, 0.4F)) {
        form_mark *waves = form_add(form, MARK_WAVES, mark->left - 1, mark->top - 1,
                                    mark->right + 1, mark->bottom + 1);
        waves->size = cr_log_uniform(form->random, 0.018F, 0.08F);
        waves->darkness = mark->darkness * form_between(form, 0.12F, 0.5F);
    }
    float y = mark->bottom + form_between(form, -0.03F, 0.05F);
    for (int rules = SYNTH_WEIGHTED(form->random, 65, 27, 8); rules > 0; rules--) {
        form_rule(form, mark->left - 0.1F, mark->right + 0.3F, y + 0.025F * (float)(rules - 1));
    }
}

static void make_text(synth_form *form, form_mark *mark) {
    int room = (int)((mark->right - mark->left) / (0.7F * mark->size));
    mark->phrase = synth_say_text(form->assets->lexicon,
                                  cr_min(room, 5 + cr_below(form->random, 30)), form->random);
}

// Plans a check, and returns the mark that the crop is of. The sample keeps only that mark's value.
static form_mark *plan_crop(synth_form *form, synth_crop_kind kind, float struck,
                            synth_sample *sample) {
    static const cr_line_kind FIELDS[SYNTH_CROP_KINDS] = {
        CR_LINE_COURTESY, CR_LINE_LEGAL,    CR_LINE_DATE, CR_LINE_PAYEE,
        CR_LINE_MICR,     CR_LINE_COURTESY, CR_LINE_PAYEE};
    plan_check(form, &(synth_mix){.struck = struck}, sample);
    form_mark *mark = find_field(form, FIELDS[kind]);
    form_mark *second = kind == SYNTH_CROP_LEGAL ? find_field(form, CR_LINE_LEGAL_SECOND) : nullptr;
    if (second && form_chance(form, 0.4F)) {
        mark = second;
    }
    if (kind == SYNTH_CROP_DIGITS) {
        // A long number outgrows the box, whose edge would then pass for a 1.
        for (int i = 0; i < form->mark_count; i++) {
            form_mark *edge = &form->marks[i];
            edge->darkness *= edge->type == MARK_RULE && edge->left > mark->left + 0.1F ? 0 : 1;
        }
        make_digits(form, mark);
        mark->kind = CR_LINE_OTHER;
    } else if (kind == SYNTH_CROP_TEXT) {
        make_text(form, mark);
        mark->kind = CR_LINE_OTHER;
    }
    sample->courtesy_cents = kind == SYNTH_CROP_COURTESY ? sample->courtesy_cents : -1;
    sample->raised_cents = kind == SYNTH_CROP_COURTESY && sample->raised_cents;
    // One line of two has no value of its own.
    sample->legal_cents = kind == SYNTH_CROP_LEGAL && !second ? sample->legal_cents : -1;
    sample->date = kind == SYNTH_CROP_DATE ? sample->date : 0;
    return mark;
}

void synth_crop(const synth_assets *assets, synth_crop_kind kind, const synth_mix *mix,
                cr_random *random, cr_arena *arena, synth_sample *sample) {
    bool raised = kind == SYNTH_CROP_COURTESY && mix->raised > 0 && cr_chance(random, mix->raised);
    cr_arena_mark unplanned = cr_arena_here(arena);
    synth_form *form;
    form_mark *field;
    do {
        cr_arena_rewind(arena, unplanned);
        form = begin(assets, random, arena, sample);
        field = plan_crop(form, kind, mix->struck, sample);
    } while (raised && !sample->raised_cents);
    synth_frailty writing = STURDY;
    heed(&writing, field);
    float dpi = pick_dpi(&writing, random);
    form_canvas canvas = {form, sample, arena, dpi, 0, 0};
    form_inked inked;
    form_ink(&canvas, field, &inked);
    const cr_frame *frame = &inked.ink.line.frame;
    float length = frame->right - frame->left + 2 * CROP_REACH_ALONG * frame->size;
    float reach = CROP_REACH_ACROSS * frame->size + fabsf(frame->slope) * length / 2;
    canvas.left = inked.x + (int)floorf(frame->left - CROP_REACH_ALONG * frame->size);
    canvas.top = inked.y + (int)floorf(frame->middle - reach);
    sample->image = cr_image_new(arena, (int)length + 2, (int)(2 * reach) + 2, 255);
    lay_paper(&sample->image, dpi, writing, random, arena);
    // A neighbour's handwriting costs as much as the line itself, and seldom reaches it.
    bool with_neighbours = cr_chance(random, 0.5F);
    for (int i = 0; i < form->mark_count; i++) {
        form_mark *mark = &form->marks[i];
        if (mark == field) {
            form_lay(&canvas, mark, &inked);
        } else if (with_neighbours || mark->type != MARK_HAND) {
            mark->labelled = false;
            form_draw(&canvas, mark);
        }
    }
    synth_scan(&sample->image, dpi, writing, random, arena);
}
