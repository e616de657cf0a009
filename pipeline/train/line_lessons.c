#include "pipeline/train/line_lessons.h"

#include "base/common.h"
#include "nn/exponential.h"
#include "pipeline/stages/alphabet.h"
#include "pipeline/train/text_loss.h"

constexpr float CLIPPED_SHARE = 0.03F;
constexpr float CHIPPED_SHARE = 0.5F;
constexpr float RESTYLED_SHARE = 0.8F;

cr_cut cr_jitter_cut(cr_cut cut, cr_random *random) {
    cr_frame *frame = &cut.frame;
    float length = cr_maxf((frame->right - frame->left) / frame->size, 4);
    frame->middle += 0.08F * cr_normal(random) * frame->size;
    frame->size *= expf(0.11F * cr_clampf(cr_normal(random), -2.5F, 2.5F));
    frame->slope += 0.15F * cr_normal(random) / length;
    cut.before *= cr_uniform(random, 0.35F, 1.65F);
    cut.after *= cr_uniform(random, 0.35F, 1.65F);
    cut.stretch *= cr_log_uniform(random, 0.85F, 1.2F);
    return cut;
}

// Bitonal scans break MICR characters apart and leave blots among them.
static void chip(const nn_tensor *ink, cr_random *random) {
    int chips = (int)(ink->width * cr_log_uniform(random, 0.01F, 0.2F));
    for (int i = 0; i < chips; i++) {
        bool blot = cr_chance(random, 0.15F);
        float x = cr_uniform(random, 0, ink->width), y = cr_uniform(random, 0, ink->height);
        float across = cr_uniform(random, 1, blot ? 2.5F : 4),
              down = cr_uniform(random, 0.8F, 2.2F);
        for (int u = cr_max((int)(x - across), 0); u < cr_minf(x + across, ink->width); u++) {
            for (int v = cr_max((int)(y - down), 0); v < cr_minf(y + down, ink->height); v++) {
                float cover = cr_clampf(3 - 3 * hypotf((u - x) / across, (v - y) / down), 0, 1);
                *nn_tensor_at(ink, u, v) += cover * ((float)blot - *nn_tensor_at(ink, u, v));
            }
        }
    }
}

// About how many characters the recognizer has wrong, lacks or adds, after cr_text_loss.
static float mistakes(const cr_line *line, const char *text) {
    float wrong = 0, surplus = -(float)strlen(text);
    for (int i = 0; i < nn_tensor_size(&line->classes); i++) {
        wrong +=
            line->gradient[i] < -0.01F ? line->gradient[i] * expm1f(line->classes.values[i]) : 0;
    }
    const fst_graph *spans = &line->segments.lattice;
    for (int i = 0; i < spans->arc_count; i++) {
        surplus += spans->arcs[i].input == CR_SPAN ? nn_exp(line->segments.shares[i]) : 0;
    }
    return wrong + fabsf(surplus);
}

static void learn_text(cr_pupil *pupil, const cr_strip *strip, const char *text,
                       const cr_extents *extents, bool micr) {
    const cr_model *model = pupil->model;
    if (micr && cr_chance(&pupil->random, CHIPPED_SHARE)) {
        chip(&strip->ink, &pupil->random);
    }
    cr_line line;
    cr_recognize(micr ? &model->micr : &model->writing, strip->ink, INFINITY, true, &line,
                 &pupil->arena);
    float loss = cr_text_loss(&line, text, extents, 1, &pupil->arena);
    bool taught = isfinite(loss) && cr_pupil_attends(pupil, mistakes(&line, text));
    if (taught) {
        cr_recognize_backward(&line, pupil->frozen & CR_FREEZE_SEGMENTS, pupil->gradients,
                              &pupil->arena);
    }
    cr_loss_kind kind = extents ? CR_LOSS_GENERATED_TEXT : CR_LOSS_SCANNED_TEXT;
    cr_pupil_note(pupil, micr ? CR_LOSS_MICR : kind, loss, (int)strlen(text));
    pupil->work +=
        line.segments.spans.width / (micr ? CR_MICR_COLUMNS_PER_WORK : 1) / (taught ? 1 : 2);
}

static void learn_placed_text(cr_pupil *pupil, const cr_image *image, const cr_cut *cut,
                              const synth_line *line, float shift, bool micr) {
    cr_arena_mark mark = cr_arena_here(&pupil->arena);
    const cr_recognizer *recognizer = micr ? &pupil->model->micr : &pupil->model->writing;
    cr_cut widened = *cut;
    widened.stretch *= line->kind == CR_LINE_COURTESY ? pupil->model->figures_stretch : 1;
    cr_strip strip = cr_strip_cut(image, &widened, &recognizer->shape, &pupil->arena);
    float left[SYNTH_MAX_TEXT], right[SYNTH_MAX_TEXT], column = CR_COLUMN_PIXELS * strip.step;
    for (int i = 0; line->text[i]; i++) {
        left[i] = cr_maxf(line->left[i] - shift - strip.left, 0) / column;
        right[i] = cr_minf((line->right[i] - shift - strip.left) / column,
                           (float)strip.ink.width / CR_COLUMN_PIXELS);
    }
    learn_text(pupil, &strip, line->text, &(cr_extents){left, right}, micr);
    cr_arena_rewind(&pupil->arena, mark);
}

// A lost first or last digit would make a valid, confident and wrong amount. So a character that
// the strip's edge cuts through is taught as struck out, which no grammar accepts.
static void clip_an_end(synth_line *line, cr_cut *cut, cr_random *random) {
    bool start = cr_chance(random, 0.5F);
    int i = start ? 0 : (int)strlen(line->text) - 1;
    float width = line->right[i] - line->left[i], shown = cr_uniform(random, 0.3F, 0.65F) * width;
    if (width < 0.4F * line->frame.size || line->text[i] < '0') {
        return;
    }
    line->text[i] = CR_STRUCK;
    if (start) {
        cut->before = (cut->frame.left - (line->right[i] - shown)) / cut->frame.size;
    } else {
        cut->after = (line->left[i] + shown - cut->frame.right) / cut->frame.size;
    }
}

void cr_learn_generated_line(cr_pupil *pupil, const cr_image *image, const synth_line *line,
                             bool micr) {
    cr_cut cut = cr_jitter_cut(cr_usual_cut(line->frame), &pupil->random);
    synth_line shown = *line;
    if (!micr && line->text[0] && cr_chance(&pupil->random, CLIPPED_SHARE)) {
        clip_an_end(&shown, &cut, &pupil->random);
    }
    learn_placed_text(pupil, image, &cut, &shown, 0, micr);
}

// A crop's own framing already varies, so it takes half the jitter.
static cr_cut jittered_crop_cut(const cr_image *crop, cr_pupil *pupil) {
    cr_cut plain = cr_cut_of_crop(crop, &pupil->arena), cut = cr_jitter_cut(plain, &pupil->random);
    cut.frame.middle = (cut.frame.middle + plain.frame.middle) / 2;
    return cut;
}

void cr_learn_generated_crop(cr_pupil *pupil, const cr_image *image, const synth_line *line,
                             bool micr) {
    cr_random *random = &pupil->random;
    const cr_frame *frame = &line->frame;
    float size = frame->size, rise = fabsf(frame->slope) * (frame->right - frame->left) / 2;
    int left = cr_max((int)(frame->left - cr_log_uniform(random, 0.1F, 1.5F) * size), 0);
    int right = cr_min((int)(frame->right + cr_log_uniform(random, 0.2F, 2) * size), image->width);
    int top = cr_max((int)(frame->middle - rise - cr_log_uniform(random, 0.52F, 1.1F) * size), 0);
    int bottom = cr_min((int)(frame->middle + rise + cr_log_uniform(random, 0.56F, 1.2F) * size),
                        image->height);
    cr_image crop =
        cr_image_new(&pupil->arena, cr_max(right - left, 1), cr_max(bottom - top, 1), 255);
    for (int y = top; y < bottom && left < right; y++) {
        memcpy(crop.pixels + (y - top) * crop.width, image->pixels + y * image->width + left,
               crop.width);
    }
    cr_cut cut = jittered_crop_cut(&crop, pupil);
    learn_placed_text(pupil, &crop, &cut, line, left, micr);
}

cr_image cr_vary_crop(cr_pupil *pupil, const cr_image *crop, float freedom, cr_cut *cut) {
    cr_image line = freedom > 0 && cr_chance(&pupil->random, RESTYLED_SHARE)
                        ? synth_restyle(crop, freedom, &pupil->random, &pupil->arena)
                        : *crop;
    *cut = jittered_crop_cut(&line, pupil);
    return synth_distress(&line, &pupil->random, &pupil->arena);
}

void cr_learn_scanned_crop(cr_pupil *pupil, const cr_image *crop, const char *text, bool micr) {
    const cr_recognizer *recognizer = micr ? &pupil->model->micr : &pupil->model->writing;
    cr_cut cut;
    cr_image worn = cr_vary_crop(pupil, crop, micr ? 0 : 1, &cut);
    if (!micr && cr_chance(&pupil->random, 0.4F)) { // as framed by its capitals on a check
        cut.frame.size *= 1.2F;
        cut.frame.middle -= 0.1F * cut.frame.size;
    }
    cr_strip strip = cr_strip_cut(&worn, &cut, &recognizer->shape, &pupil->arena);
    learn_text(pupil, &strip, text, nullptr, micr);
}
