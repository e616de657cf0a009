// Cuts labelled lines into letters: the model says where each lies, and each cut then moves to the
// thinnest ink nearby.
#include "base/common.h"
#include "pipeline/stages/spelling.h"
#include "pipeline/stages/strip.h"
#include "pipeline/train/splice.h"
#include "pipeline/train/text_loss.h"

#include <stdlib.h>

enum { LEAST_LINES = 200, MOST_LINES = 16000, CUT_REACH = 3 };

constexpr float WORST_LOSS = 2; // for each character; such a line may be misaligned

typedef struct {
    const cr_model *model;
    const cr_example **examples;
    cr_letters *letters;
    cr_arena scratch[CR_MAX_THREADS];
} cutting;

static float slanted(const nn_tensor *ink, float slant, int x, int y) {
    float at = cr_clampf(x + slant * (ink->height / 2.0F - y), 0, ink->width - 1.001F);
    const float *left = nn_tensor_at(ink, (int)at, y);
    return cr_clampf(left[0] + (at - floorf(at)) * (left[ink->height] - left[0]), 0, 1);
}

static float column_ink(const nn_tensor *ink, float slant, int x) {
    float sum = 0;
    for (int y = 0; y < ink->height; y += 2) {
        sum += slanted(ink, slant, x, y);
    }
    return sum;
}

// Along the slant, the ink gathers into the fewest columns.
static float slant_of(const nn_tensor *ink) {
    float best = 0, most = 0;
    for (int step = -2; step <= 8; step++) {
        float squares = 0, slant = 0.15F * step;
        for (int x = 0; x < ink->width; x += 2) {
            float sum = column_ink(ink, slant, x);
            squares += sum * sum;
        }
        best = squares > most ? slant : best;
        most = cr_maxf(most, squares);
    }
    return best;
}

static int thinnest_near(const nn_tensor *ink, float slant, int x) {
    int best = x;
    float least = INFINITY;
    for (int near = x - CUT_REACH; near <= x + CUT_REACH; near++) {
        float cost = column_ink(ink, slant, near) + 0.2F * abs(near - x);
        best = cost < least ? near : best;
        least = cr_minf(least, cost);
    }
    return cr_clamp(best, 0, ink->width);
}

static void keep_line(cr_cut_line *kept, const char *text, const fst_arc *spans,
                      const nn_tensor *ink, cr_arena *memory) {
    int length = (int)strlen(text);
    kept->text = memcpy(CR_TAKE(memory, char, length + 1), text, length + 1);
    kept->slant = slant_of(ink);
    kept->ink = CR_TAKE(memory, uint8_t, nn_tensor_size(ink));
    for (int i = 0; i < nn_tensor_size(ink); i++) {
        kept->ink[i] = (uint8_t)(255 * slanted(ink, kept->slant, i / ink->height, i % ink->height));
    }
    kept->cuts = CR_TAKE(memory, int, 2 * length);
    for (int i = 0; i < length; i++) {
        // Inside a word, neighbours share what lies between them.
        bool first = i == 0 || text[i - 1] == ' ', last = i + 1 == length || text[i + 1] == ' ';
        int before = first ? spans[i].from - 1 : spans[i - 1].to;
        int after = last ? spans[i].to + 1 : spans[i + 1].from;
        kept->cuts[2 * i] =
            thinnest_near(ink, kept->slant, (before + spans[i].from) * CR_COLUMN_PIXELS / 2);
        kept->cuts[2 * i + 1] =
            thinnest_near(ink, kept->slant, (spans[i].to + after) * CR_COLUMN_PIXELS / 2);
    }
}

static void cut_line(void *context, int index, int thread) {
    cutting *job = context;
    const cr_example *example = job->examples[index];
    const cr_recognizer *writing = &job->model->writing;
    cr_arena *arena = &job->scratch[thread];
    cr_arena_reset(arena);
    cr_loaded loaded;
    const char *text = cr_to_alphabet(example->label.values[CR_LABEL_TEXT], arena);
    if (!text || !*text || !cr_example_load(example, &loaded, arena, nullptr)) {
        return;
    }
    cr_cut cut = cr_cut_of_crop(&loaded.image, arena);
    cr_line line;
    cr_recognize(writing, cr_strip_cut(&loaded.image, &cut, &writing->shape, arena).ink, INFINITY,
                 false, &line, arena);
    fst_arc *spans = CR_TAKE(arena, fst_arc, strlen(text));
    if (cr_align_text(&line, text, spans, arena) < WORST_LOSS * (float)strlen(text)) {
        cr_line_shape taller = {CR_LETTER_ROWS, writing->shape.size, 0};
        cr_strip strip = cr_strip_cut(&loaded.image, &cut, &taller, arena);
        job->letters->lines[index].writer = example->label.values[CR_LABEL_WRITER];
        keep_line(&job->letters->lines[index], text, spans, &strip.ink,
                  &job->letters->memory[thread]);
    }
}

static int by_writer(const void *a, const void *b) {
    const cr_label *left = &(*(const cr_example *const *)a)->label;
    const cr_label *right = &(*(const cr_example *const *)b)->label;
    const char *one = left->values[CR_LABEL_WRITER], *other = right->values[CR_LABEL_WRITER];
    int order = strcmp(one ? one : "", other ? other : "");
    return order ? order : strcmp(left->path, right->path);
}

cr_letters *cr_letters_cut(const cr_model *model, const cr_example *const *examples, int count,
                           int threads) {
    cr_arena arena = {};
    cutting job = {
        model, CR_TAKE(&arena, const cr_example *, count), CR_ZEROS(&arena, cr_letters, 1), {{0}}};
    cr_letters *letters = job.letters;
    int found = 0;
    for (int i = 0; i < count; i++) {
        job.examples[found] = examples[i];
        found += examples[i]->label.values[CR_LABEL_TEXT] != nullptr;
    }
    letters->share = (float)found / cr_max(count, 1);
    found = found < LEAST_LINES ? 0 : cr_min(found, MOST_LINES);
    qsort(job.examples, (size_t)found, sizeof(const cr_example *), by_writer);
    letters->lines = CR_ZEROS(&arena, cr_cut_line, found);
    letters->memory[0] = arena;
    cr_parallel(cut_line, &job, found, threads);
    for (int i = 0; i < CR_MAX_THREADS; i++) {
        cr_arena_free(&job.scratch[i]);
    }
    for (int i = 0; i < found; i++) {
        letters->lines[letters->count] = letters->lines[i];
        letters->count += letters->lines[i].text != nullptr;
    }
    if (letters->count < LEAST_LINES) {
        cr_letters_free(letters);
        return nullptr;
    }
    letters->lexicon = synth_lexicon_open();
    return letters;
}

void cr_letters_free(cr_letters *letters) {
    if (letters) {
        synth_lexicon_free(letters->lexicon);
        for (int i = CR_MAX_THREADS - 1; i >= 0; i--) { // the first holds `letters` itself
            cr_arena memory = letters->memory[i];
            cr_arena_free(&memory);
        }
    }
}
