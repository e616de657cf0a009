#include "pipeline/output/explain_look.h"

#include "base/common.h"
#include "fst/paths.h"
#include "pipeline/output/html.h"
#include "pipeline/stages/spelling.h"

enum { ROW_PIXELS = 14, ZOOM = 2, SHOWN_VALUES = 3 };

constexpr float SURE = 0.9F;
constexpr float LIKELY = 0.5F;

static cr_image image_of(const nn_tensor *ink, cr_arena *arena) {
    cr_image image = cr_image_new(arena, ink->width, ink->height, 0);
    for (int x = 0; x < ink->width; x++) {
        for (int y = 0; y < ink->height; y++) {
            image.pixels[y * ink->width + x] =
                (uint8_t)(255 * (1 - cr_clampf(*nn_tensor_at(ink, x, y), 0, 1)));
        }
    }
    return image;
}

// The arcs of the character lattice on the best path that yields `value`; -1 where it reads none.
static fst_sequence path_of(const cr_interpretation *inside, const char *value, cr_arena *arena) {
    cr_support support = cr_interpret_value(inside, value, false, arena);
    fst_sequence path = fst_viterbi(&support.paths, arena);
    const fst_graph *compositions[] = {&support.paths,
                                       inside->language.constraint ? &inside->readings : nullptr,
                                       &inside->written};
    for (int k = 0; k < CR_COUNT(compositions); k++) {
        for (int i = 0; compositions[k] && i < path.count; i++) {
            path.items[i] = path.items[i] < 0 ? -1 : compositions[k]->origins[path.items[i]].left;
        }
    }
    return path;
}

// Row 0 also marks its spans on the strip.
static void write_path(FILE *out, const cr_look *look, fst_sequence path, int row) {
    const fst_graph *characters = &look->interpretation.characters;
    int top = look->strip.ink.height + row * ROW_PIXELS;
    for (const int *arc = path.items; arc < path.items + path.count; arc++) {
        if (*arc < 0 || characters->arcs[*arc].output == FST_EPSILON) {
            continue;
        }
        fst_origin origin = characters->origins[*arc];
        const fst_arc *span = &look->line.segments.lattice.arcs[origin.left];
        int left = CR_COLUMN_PIXELS * span->from, width = CR_COLUMN_PIXELS * span->to - left;
        bool misspelt = characters->arcs[*arc].output == FST_ANY;
        float chance = misspelt ? 0 : expf(look->line.classes.values[origin.right]);
        char utf8[8];
        cr_from_alphabet((char[]){(char)characters->arcs[*arc].input, 0}, utf8, sizeof utf8);
        const char *tone = chance > SURE ? "good" : chance > LIKELY ? "doubt" : "bad";
        int from = row ? top : 0;
        fprintf(out,
                "<g class=\"%s\"><title>class %.3f, span %.3f</title>"
                "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/><text x=\"%d\" y=\"%d\">",
                tone, chance, expf(look->line.segments.shares[origin.left]), left, from, width,
                top + ROW_PIXELS - from, left + width / 2, top + ROW_PIXELS - 3);
        cr_html_text(out, misspelt ? "¿" : utf8);
        fputs("</text></g>\n", out);
    }
}

void cr_explain_look(FILE *out, const cr_look *look, cr_arena *arena) {
    const cr_interpretation *inside = &look->interpretation;
    cr_arena_mark mark = cr_arena_here(arena);
    cr_value values[SHOWN_VALUES];
    int count = cr_interpret_best(inside, SHOWN_VALUES, values, arena);
    fprintf(out, "box score %.2f, weight %.4f, digits %.0f pixels high%s. Alone it gives",
            look->box.score, expf(look->prior), look->box.frame.size,
            look->runs_on ? ", with the second line" : "");
    for (int i = 0; i < count; i++) {
        fputs(" <code>", out);
        cr_html_text(out, values[i].text);
        fprintf(out, "</code> %.4f,",
                expf(cr_interpret_value(inside, values[i].text, false, arena).score));
    }
    fprintf(out, " garbage %.4f.<br>\n", expf(inside->garbage - inside->total));

    cr_image strip = image_of(&look->strip.ink, arena);
    fprintf(out,
            "<svg class=\"strip\" width=\"%d\" viewBox=\"0 0 %d %d\">"
            "<image width=\"%d\" height=\"%d\" href=\"",
            ZOOM * strip.width, strip.width, strip.height + 2 * ROW_PIXELS + 1, strip.width,
            strip.height);
    cr_html_image_uri(out, &strip, arena);
    fputs("\"/>\n", out);
    if (count) {
        write_path(out, look, path_of(inside, values[0].text, arena), 0);
    }
    // A misspelling stands for any character, so it would outscore them all.
    fst_graph plain = inside->characters;
    plain.arcs = CR_TAKE(arena, fst_arc, plain.arc_count);
    for (int i = 0; i < plain.arc_count; i++) {
        plain.arcs[i] = inside->characters.arcs[i];
        plain.arcs[i].weight = plain.arcs[i].output == FST_ANY ? FST_NEVER : plain.arcs[i].weight;
    }
    write_path(out, look, fst_viterbi(&plain, arena), 1);
    fputs("</svg>\n", out);
    cr_arena_rewind(arena, mark);
}
