#include "pipeline/synth/forms/draw.h"

#include "base/arena.h"
#include "base/common.h"
#include "base/random.h"
#include "pipeline/image/image.h"
#include "pipeline/synth/forms/form.h"
#include "pipeline/synth/forms/phrase.h"
#include "pipeline/synth/hand/hand.h"
#include "pipeline/synth/ink.h"
#include "pipeline/synth/surface/paper.h"
#include "pipeline/synth/surface/print.h"
#include "pipeline/synth/synth.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

CR_VECTORIZED static void blend_rows(uint8_t *restrict out, const uint8_t *restrict row,
                                     const uint8_t *restrict weights, int count, bool complement) {
    uint8_t flip = complement ? 255 : 0;
    for (int x = 0; x < count; x++) {
        out[x] = (uint8_t)(out[x] + ((row[x] * (uint16_t)((weights[x] ^ flip) + 1)) >> 8));
    }
}

// Slides each column up or down, so that no character's extent changes.
static void slope_ink(synth_ink *ink, float slope, cr_arena *arena) {
    const cr_image *from = &ink->cover;
    int width = from->width;
    float start = slope < 0 ? -slope * width : 0;
    cr_image to = cr_image_new(arena, width, from->height + (int)(fabsf(slope) * width) + 2, 0);
    uint8_t *fractions = CR_TAKE(arena, uint8_t, width);
    for (int x = 0, end = 0; x < width; x = end) {
        int whole = (int)(start + slope * (x + 0.5F));
        for (; end < width && (int)(start + slope * (end + 0.5F)) == whole; end++) {
            fractions[end] = (uint8_t)(255 * cr_clampf(start + slope * (end + 0.5F) - whole, 0, 1));
        }
        end = cr_max(end, x + 1);
        for (int y = 0; y < from->height; y++) {
            uint8_t *out = to.pixels + (y + whole) * width + x;
            blend_rows(out, from->pixels + y * width + x, fractions + x, end - x, true);
            blend_rows(out + width, from->pixels + y * width + x, fractions + x, end - x, false);
        }
    }
    cr_frame *frame = &ink->line.frame;
    frame->middle += start + slope * (frame->left + frame->right) / 2;
    frame->slope += slope;
    ink->cover = to;
}

static cr_image turn_left(const cr_image *image, cr_arena *arena) {
    cr_image turned = cr_image_new(arena, image->height, image->width, 0);
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            turned.pixels[(image->width - 1 - x) * turned.width + y] =
                image->pixels[y * image->width + x];
        }
    }
    return turned;
}

// Adds `part` to `whole` from column `x` on, standing on the row `baseline`.
static void append_ink(synth_ink *whole, const synth_ink *part, int x, int baseline) {
    const cr_image *from = &part->cover;
    const cr_image *to = &whole->cover;
    int top = baseline - (int)lroundf(part->line.frame.middle + part->line.frame.size / 2);
    for (int y = cr_max(0, -top); y < cr_min(from->height, to->height - top); y++) {
        memcpy(to->pixels + (top + y) * to->width + x, from->pixels + y * from->width,
               (size_t)from->width);
    }
    synth_line *line = &whole->line;
    size_t at = strlen(line->text);
    for (int i = 0; part->line.text[i]; i++, at++) {
        line->text[at] = part->line.text[i];
        line->left[at] = part->line.left[i] + (float)x;
        line->right[at] = part->line.right[i] + (float)x;
    }
}

// One line of three parts: the day by hand, the century in print, and the year by hand.
static void write_around_century(const form_canvas *canvas, const form_mark *mark,
                                 synth_request request, synth_ink *ink) {
    const synth_form *form = canvas->form;
    const char *digits = strrchr(request.text, ' ') + 1;
    synth_phrase day_text = {};
    phrase_add(&day_text, "%.*s", (int)(digits - 1 - request.text), request.text);
    const char century_text[] = {digits[0], digits[1], '\0'};
    float room = request.max_width;
    float printed_size = cr_clampf(1.2F * form->label_size, 0.07F, 0.1F) * canvas->dpi;
    synth_ink day;
    synth_ink century;
    synth_ink year;
    synth_print(form->assets->fonts, &mark->face,
                &(synth_request){century_text, printed_size, room / 6, 0}, form->random,
                canvas->arena, &century);
    synth_write(form->assets->hands, &mark->writer,
                &(synth_request){digits + 2, request.size, room / 4, 0}, form->random,
                canvas->arena, &year);
    int space = (int)(0.3F * request.size);
    request.text = day_text.text;
    request.max_width -= (float)(space + century.cover.width + year.cover.width);
    synth_write(form->assets->hands, &mark->writer, &request, form->random, canvas->arena, &day);
    float spare = cr_clampf(request.max_width - (float)day.cover.width, 0, 2.5F * request.size);
    int century_x = day.cover.width + space + (int)cr_uniform(form->random, 0, spare);
    int year_x = century_x + century.cover.width;
    int baseline = (int)(2.2F * request.size);
    *ink = (synth_ink){.cover = cr_image_new(canvas->arena, year_x + year.cover.width,
                                             baseline + (int)(1.2F * request.size), 0)};
    synth_line *line = &ink->line;
    append_ink(ink, &day, 0, baseline - cr_below(form->random, space + 1));
    size_t gap = strlen(line->text);
    line->text[gap] = ' ';
    append_ink(ink, &century, century_x, baseline);
    append_ink(ink, &year, year_x, baseline - cr_below(form->random, space + 1));
    line->left[gap] = line->right[gap - 1];
    line->right[gap] = line->left[gap + 1];
    float size = (day.line.frame.size + year.line.frame.size) / 2;
    line->frame = (cr_frame){line->left[0], line->right[strlen(line->text) - 1],
                             (float)baseline - (size + (float)space) / 2, size, 0};
}

static void make_ink(const form_canvas *canvas, const form_mark *mark, synth_ink *ink) {
    const synth_assets *assets = canvas->form->assets;
    cr_random *random = canvas->form->random;
    float dpi = canvas->dpi;
    synth_request request = {mark->phrase.text, mark->size * dpi,
                             cr_maxf(mark->right - mark->left, mark->size) * dpi + 1,
                             mark->pitch * dpi};
    switch (mark->type) {
    case MARK_HAND:
        if (mark->century_printed) {
            write_around_century(canvas, mark, request, ink);
        } else {
            synth_write(assets->hands, &mark->writer, &request, random, canvas->arena, ink);
        }
        break;
    case MARK_SIGNATURE:
        synth_sign(assets->hands, &mark->writer, &request, random, canvas->arena, ink);
        break;
    case MARK_MICR:
        synth_print_micr(&request, random, canvas->arena, ink);
        break;
    case MARK_DEVANAGARI:
        synth_print_devanagari(assets->fonts, &request, random, canvas->arena, ink);
        break;
    default:
        synth_print(assets->fonts, &mark->face, &request, random, canvas->arena, ink);
    }
}

void form_ink(const form_canvas *canvas, const form_mark *mark, form_inked *inked) {
    synth_ink *ink = &inked->ink;
    make_ink(canvas, mark, ink);
    if (fabsf(mark->slope) * ink->cover.width > 1) {
        slope_ink(ink, mark->slope, canvas->arena);
    }
    const synth_line *line = &ink->line;
    float dpi = canvas->dpi;
    float baseline = line->frame.middle + line->frame.size / 2;
    int last = (int)strlen(line->text) - 1;
    float left = line->frame.left;
    float right = line->frame.right;
    if (mark->pitch > 0 && last >= 0) {
        left = (line->left[0] + line->right[0] - mark->pitch * dpi) / 2;
        right = (line->left[last] + line->right[last] + mark->pitch * dpi) / 2;
    } else if (strpbrk(mark->phrase.text, "$^_")) { // ink that the frame leaves out
        left = 0;
        right = (float)ink->cover.width;
    }
    float indent = mark->align * ((mark->right - mark->left) * dpi - (right - left)) - left;
    if (mark->sideways) {
        inked->x = (int)lroundf(mark->left * dpi - baseline);
        inked->y = (int)lroundf(mark->bottom * dpi - indent) - ink->cover.width;
        ink->cover = turn_left(&ink->cover, canvas->arena);
    } else {
        inked->x = (int)lroundf(mark->left * dpi + indent);
        inked->y = (int)lroundf(mark->bottom * dpi - baseline);
    }
}

void form_lay(const form_canvas *canvas, const form_mark *mark, const form_inked *inked) {
    synth_sample *sample = canvas->sample;
    int x = inked->x - canvas->left;
    int y = inked->y - canvas->top;
    synth_lay_ink(&sample->image, &inked->ink.cover, x, y, mark->darkness);
    // The fields come after the printed form, so places are kept for them.
    int places = SYNTH_MAX_LINES - (mark->kind == CR_LINE_OTHER ? CR_LINE_OTHER : 0);
    if (!mark->labelled || sample->line_count >= places) {
        return;
    }
    synth_line *line = &sample->lines[sample->line_count++];
    *line = inked->ink.line;
    line->kind = mark->kind;
    line->frame.left += x;
    line->frame.right += x;
    line->frame.middle += y;
    int kept = 0;
    for (int i = 0; line->text[i]; i++) {
        line->text[kept] = line->text[i];
        line->left[kept] = line->left[i] + x;
        line->right[kept] = line->right[i] + x;
        kept += !(mark->loose && line->text[i] == ' ');
    }
    line->text[kept] = '\0';
}

// One or two families of fine wavy lines.
static void draw_waves(const form_canvas *canvas, const form_mark *mark, cr_point from,
                       cr_point to) {
    cr_image *image = &canvas->sample->image;
    cr_random *random = canvas->form->random;
    int left = cr_max((int)from.x, 0);
    int top = cr_max((int)from.y, 0);
    int width = cr_min((int)to.x, image->width) - left;
    int height = cr_min((int)to.y, image->height) - top;
    if (width <= 0 || height <= 0) {
        return;
    }
    float spacing = cr_maxf(mark->size * canvas->dpi, 3);
    float half_width = cr_uniform(random, 0.6F, 1.2F);
    float swing = cr_uniform(random, 0, 2.5F);
    float frequency = cr_log_uniform(random, 0.15F, 1.2F) / spacing;
    float tilt = cr_chance(random, 0.5F) ? cr_uniform(random, -1, 1) / spacing : 0;
    float *phases = CR_TAKE(canvas->arena, float, width);
    cr_image cover = cr_image_new(canvas->arena, width, height, 0);
    for (int family = cr_below(random, 2); family < 2; family++) {
        for (int x = 0; x < width; x++) {
            float phase = (swing * sinf(frequency * x) + tilt * x) * (family == 0 ? -1 : 1);
            phases[x] = phase - floorf(phase);
        }
        for (int y = 0; y < height; y++) {
            uint8_t *row = cover.pixels + y * width;
            for (int x = 0; x < width; x++) {
                float phase = phases[x] + y / spacing;
                float distance = fabsf(phase - (float)(int)phase - 0.5F) * spacing;
                row[x] = (uint8_t)cr_maxf(row[x], 255 * cr_minf(half_width - distance, 1));
            }
        }
    }
    synth_lay_ink(image, &cover, left, top, mark->darkness);
}

static void draw_watermark(const form_canvas *canvas, const form_mark *mark, cr_point from,
                           cr_point to) {
    cr_point size = {to.x - from.x, to.y - from.y};
    cr_image cover = cr_image_new(canvas->arena, (int)size.x + 1, (int)size.y + 1, 255);
    synth_emblem(&cover, (cr_point){0, 0}, size, canvas->form->random, canvas->arena);
    for (int i = 0; i < cover.width * cover.height; i++) {
        cover.pixels[i] ^= 255;
    }
    synth_lay_ink(&canvas->sample->image, &cover, (int)from.x, (int)from.y, mark->darkness);
}

static bool is_clear_of_image(const form_canvas *canvas, const form_mark *mark, cr_point from,
                              cr_point to) {
    float reach = mark->size * canvas->dpi;
    if (mark->type >= MARK_PRINT) {
        from.y = to.y - (mark->sideways ? to.x - from.x : reach);
        to.x = mark->sideways ? from.x : to.x;
        reach = reach * (mark->sideways || mark->type == MARK_SIGNATURE ? 1 : 0.4F) +
                fabsf(mark->slope) * (to.x - from.x) / 2;
    }
    const cr_image *image = &canvas->sample->image;
    return cr_maxf(from.x, to.x) + reach < 0 || cr_minf(from.x, to.x) - reach > image->width ||
           cr_maxf(from.y, to.y) + reach < 0 || cr_minf(from.y, to.y) - reach > image->height;
}

void form_draw(const form_canvas *canvas, const form_mark *mark) {
    float dpi = canvas->dpi;
    cr_point from = {mark->left * dpi - canvas->left, mark->top * dpi - canvas->top};
    cr_point to = {mark->right * dpi - canvas->left, mark->bottom * dpi - canvas->top};
    if (is_clear_of_image(canvas, mark, from, to)) {
        return;
    }
    cr_image *image = &canvas->sample->image;
    cr_arena_mark before = cr_arena_here(canvas->arena);
    if (mark->type == MARK_RULE) {
        synth_rule(image, from, to, mark->size * dpi, mark->darkness);
    } else if (mark->type == MARK_SHADE) {
        synth_shade(image, from, to, mark->grey, mark->darkness);
    } else if (mark->type == MARK_EMBLEM) {
        synth_emblem(image, from, to, canvas->form->random, canvas->arena);
    } else if (mark->type == MARK_WATERMARK) {
        draw_watermark(canvas, mark, from, to);
    } else if (mark->type == MARK_BORDER) {
        synth_border(image, from, to, dpi, canvas->form->random, canvas->arena);
    } else if (mark->type == MARK_WAVES) {
        draw_waves(canvas, mark, from, to);
    } else if (mark->phrase.text[0] != '\0') {
        form_inked inked;
        form_ink(canvas, mark, &inked);
        form_lay(canvas, mark, &inked);
    }
    cr_arena_rewind(canvas->arena, before);
}
