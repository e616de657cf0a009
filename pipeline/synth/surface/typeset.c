// The line is first set in units of its size, then fitted to the width and turned into pixels.
#include "pipeline/synth/surface/typeset.h"

#include "base/common.h"
#include "pipeline/stages/alphabet.h"

// All in sizes.
constexpr float ABOVE = 1.4F;
constexpr float BELOW = 0.5F;
constexpr float SIDE = 0.45F;
constexpr float SHORTEST_RULE = 1;
constexpr float RAISED = 0.62F;
constexpr float NARROWEST = 0.7F; // of the natural width, before the size gives way

typedef struct {
    char character, label; // no label is 0
    float pen, rise, scale, length;
    int fills_before;
} piece;

typedef struct {
    const synth_measures *measures;
    float tracking, pitch, pen;
    piece *pieces;
    int count, fills;
} setting;

static const synth_measures *measure(const setting *line, char character) {
    return &line->measures[(unsigned char)character % SYNTH_GLYPHS];
}

static float run_length(const setting *line, const char *text, int count, float scale) {
    float length = 0;
    for (int i = 0; i < count; i++) {
        length += line->pitch > 0 ? line->pitch
                                  : scale * (measure(line, text[i])->advance + line->tracking);
    }
    return length;
}

typedef enum { PLAIN, AS_RAISED, UNLABELLED } labelling;

static void set_run(setting *line, const char *text, int count, float scale, float rise,
                    labelling how) {
    for (int i = 0; i < count; i++) {
        char label = text[i];
        if (how == UNLABELLED || label < ' ' || !strchr(CR_WRITING_ALPHABET, label)) {
            label = 0;
        } else if (how == AS_RAISED && label >= '0' && label <= '9') {
            label = (char)(CR_RAISED_ZERO + label - '0');
        }
        const synth_measures *own = measure(line, text[i]);
        float inset = line->pitch > 0 ? (line->pitch - scale * (own->left + own->right)) / 2 : 0;
        line->pieces[line->count++] =
            (piece){text[i], label, line->pen + inset, rise, scale, 0, line->fills};
        line->pen += run_length(line, text + i, 1, scale);
    }
}

static void set_bar(setting *line, float from, float length, float rise) {
    line->pieces[line->count++] = (piece){'_', 0, from, rise, 1, length, line->fills};
}

// `text` is what stands between the braces.
static void set_cents(setting *line, const char *text, int count) {
    int upper = cr_min((int)strcspn(text, "|/"), count);
    const char *below = text + upper + 1;
    int lower = cr_max(count - upper - 1, 0);
    bool barred = upper < count && text[upper] == '|';
    float start = line->pen += line->pitch > 0 ? 0 : 0.08F;
    if (barred && lower > 0) {
        const float scale = 0.55F;
        float top = run_length(line, text, upper, scale);
        float bottom = run_length(line, below, lower, scale);
        float length = cr_maxf(top, bottom);
        line->pen = start + (length - top) / 2;
        set_run(line, text, upper, scale, 0.6F, AS_RAISED);
        set_bar(line, start, length, 0.45F);
        line->pen = start + (length - bottom) / 2;
        set_run(line, below, lower, scale, -0.25F, UNLABELLED);
        line->pen = start + length;
        return;
    }
    set_run(line, text, upper, RAISED, 1.04F - RAISED, AS_RAISED);
    if (barred) {
        set_bar(line, start, line->pen - start, 0.26F);
    } else if (upper < count) {
        set_run(line, "/", 1, 1, 0, PLAIN);
        set_run(line, below, lower, RAISED, 0, PLAIN);
    }
}

static void set_text(setting *line, const char *text) {
    while (*text) {
        if (*text == '{') {
            int count = (int)strcspn(++text, "}");
            set_cents(line, text, count);
            text += count + (text[count] == '}');
        } else if (*text == '_') {
            // A length of 0 marks a filling rule. It parts words as a space does.
            line->pieces[line->count++] = (piece){'_', ' ', line->pen, 0.45F, 1, 0, line->fills++};
            line->pen += SHORTEST_RULE;
            text++;
        } else {
            set_run(line, text++, 1, 1, 0, PLAIN);
        }
    }
}

void synth_ink_begin(synth_ink *ink, float length, float size, cr_arena *arena) {
    float side = ceilf(SIDE * size) + 1;
    float baseline = ceilf(ABOVE * size) + 1;
    ink->cover =
        cr_image_new(arena, (int)(length + 2 * side + 1), (int)(baseline + BELOW * size + 2), 0);
    ink->line = (synth_line){
        .frame = {
            .left = side, .right = side + length, .middle = baseline - size / 2, .size = size}};
}

void synth_ink_label(synth_ink *ink, char label, float left, float right) {
    synth_line *line = &ink->line;
    size_t count = strlen(line->text);
    if (count + 1 < SYNTH_MAX_TEXT) {
        line->text[count] = label;
        line->left[count] = left;
        line->right[count] = right;
        line->frame.left = line->left[0];
        line->frame.right = right;
    }
}

int synth_typeset(const synth_measures measures[SYNTH_GLYPHS], float width, float tracking,
                  const synth_request *request, cr_arena *arena, synth_ink *ink,
                  synth_mark **marks) {
    float size = request->size;
    float across = size * width;
    setting line = {.measures = measures,
                    .tracking = tracking,
                    .pitch = request->pitch / across,
                    .pieces = CR_TAKE(arena, piece, strlen(request->text) + 1)};
    set_text(&line, request->text);

    float spare = request->max_width > 0 ? request->max_width - line.pen * across : 0;
    if (spare < 0) {
        float fit = request->max_width / (line.pen * across);
        across *= fit;
        size *= cr_minf(fit / NARROWEST, 1);
    }
    float fill = line.fills ? cr_maxf(spare, 0) / line.fills : 0;
    synth_ink_begin(ink, line.pen * across + fill * line.fills, size, arena);
    float origin = ink->line.frame.left;
    float baseline = ink->line.frame.middle + size / 2;

    *marks = CR_TAKE(arena, synth_mark, line.count + 1);
    bool parted = false;
    for (int i = 0; i < line.count; i++) {
        const piece *at = &line.pieces[i];
        synth_mark mark = {at->character, origin + at->pen * across + at->fills_before * fill,
                           baseline - at->rise * size, at->scale * across, at->scale * size};
        if (at->character == '_') {
            float gap = at->length > 0 ? 0 : 0.2F * across;
            mark.pen += gap;
            mark.width = (at->length > 0 ? at->length * across : SHORTEST_RULE * across + fill);
            mark.width -= 2 * gap;
        }
        (*marks)[i] = mark;
        if (at->label == ' ') {
            parted = ink->line.text[0] != 0;
        } else if (at->label) {
            const synth_measures *own = measure(&line, at->character);
            float left = mark.pen + own->left * mark.width;
            if (parted && strlen(ink->line.text) + 2 >= SYNTH_MAX_TEXT) {
                continue;
            }
            if (parted) {
                synth_ink_label(ink, ' ', cr_minf(ink->line.frame.right, left), left);
            }
            synth_ink_label(ink, at->label, left, mark.pen + own->right * mark.width);
            parted = false;
        }
    }
    return line.count;
}
