// Hindi labels are only ever clutter, so these have the script's look and no meaning: bodies and
// stems that hang from a headline, with vowel signs above and below.
#include "pipeline/synth/surface/print.h"

#include "base/common.h"
#include "pipeline/synth/surface/draw.h"
#include "pipeline/synth/surface/typeset.h"

constexpr float SIZES_A_CHARACTER = 0.62F;

void synth_print_devanagari(const synth_fonts *, const synth_request *request, cr_random *random,
                            cr_arena *arena, synth_ink *ink) {
    static const char *const letters[] = {"4048 ~4412061644 ~44728467",
                                          "~5053130468",
                                          "7078 ~10154675",
                                          "7078 ~20320347 75",
                                          "7078 1474 ~1406263414",
                                          "7078 ~20260604 2474",
                                          "7078 ~7323041738",
                                          "7078 ~7442041756 74",
                                          "~4042120426665478",
                                          "7078 ~3033031548 3474",
                                          "7078 ~01404324 ~2454571705 5474",
                                          "~5052120363754626 ~150658",
                                          "7078 ~11103033 ~13164675",
                                          "7078 ~7443 ~4322052747"};
    static const char *const above[] = {"~684111", "~080040 ~408088", "76", "~683212 ~685030"};
    static const char *const below[] = {"~60842613", "~40154688"};
    float length = SIZES_A_CHARACTER * request->size * (float)strlen(request->text);
    float size = request->size;
    if (request->max_width > 0 && length > request->max_width) {
        size *= sqrtf(request->max_width / length);
        length = request->max_width;
    }
    synth_ink_begin(ink, length, size, arena);
    const cr_frame *frame = &ink->line.frame;
    float pen = size * cr_uniform(random, 0.09F, 0.16F);
    float top = frame->middle - 0.42F * size;
    float height = 0.87F * size;
    for (float x = frame->left; x + 0.6F * size < frame->right;) {
        float start = x;
        for (int left = 1 + cr_below(random, 4); left > 0 && x + 0.6F * size < frame->right;
             left--) {
            float width = cr_minf(size * cr_uniform(random, 0.65F, 0.85F), frame->right - x);
            synth_draw_path(&ink->cover, letters[cr_below(random, CR_COUNT(letters))],
                            (synth_area){x + pen, top, width - pen, height}, pen, 255);
            if (cr_chance(random, 0.4F)) {
                synth_draw_path(&ink->cover, above[cr_below(random, CR_COUNT(above))],
                                (synth_area){x + pen, top - 0.4F * size, width, 0.4F * size}, pen,
                                255);
            } else if (cr_chance(random, 0.15F)) {
                synth_draw_path(&ink->cover, below[cr_below(random, CR_COUNT(below))],
                                (synth_area){x + pen, top + height, width, 0.4F * size}, pen, 255);
            }
            x += width;
            if (cr_chance(random, 0.4F) && x + 0.35F * size < frame->right) {
                synth_draw_path(&ink->cover, "5058", (synth_area){x, top, 0.35F * size, height},
                                pen, 255);
                x += 0.35F * size;
            }
        }
        synth_draw_stroke(&ink->cover, (cr_point){start, top}, (cr_point){x, top}, pen, 255);
        x += 0.45F * size;
    }
}
