// Handwriting fonts, thinned to centre lines. The points keep the stroke's width, so the same
// glyph serves a pen and, drawn at that width, a printer.
#include "base/arena.h"
#include "base/common.h"
#include "base/error.h"
#include "pipeline/synth/hand/glyphs.h"
#include "pipeline/synth/hand/hand.h"
#include "pipeline/synth/hand/sources.h"
#include "pipeline/synth/surface/font_files.h"
#include "pipeline/synth/synth.h"

#include <string.h>

enum { SIZE_PIXELS = 56, SPACING_PIXELS = 4, HAIRLINE_THRESHOLD = 60 };

static void add_file(synth_hands *hands, const synth_font_file *file, cr_arena *scratch) {
    synth_glyph *glyphs = CR_ZEROS(scratch, synth_glyph, SYNTH_GLYPHS);
    if (!synth_load_glyphs(file->path, SIZE_PIXELS, scratch, glyphs)) {
        return;
    }
    hand_font *font = CR_ZEROS(scratch, hand_font, 1);
    font->outlined = true;
    font->capitals_only = strcmp(file->class_name, "handprint-caps") == 0;
    for (int code = '!'; code < HAND_CODES; code++) {
        if (!hands->print.forms[code].count) {
            continue;
        }
        hand_path strokes =
            hand_trace(&glyphs[code].cover, HAIRLINE_THRESHOLD, SPACING_PIXELS, scratch);
        for (int i = 0; i < strokes.count; i++) {
            strokes.points[i].x += (float)glyphs[code].left;
            strokes.points[i].y -= (float)glyphs[code].top;
        }
        font->strokes[code] = strokes;
        font->advance[code] = glyphs[code].advance;
    }
    hand_add_font(hands, font, scratch);
}

bool hand_add_outline_fonts(synth_hands *hands, const synth_sources *sources, cr_arena *scratch,
                            cr_error *error) {
    static const char *const CLASSES[] = {"cursive", "handprint"};
    for (int c = 0; c < CR_COUNT(CLASSES); c++) {
        synth_font_file *files = nullptr;
        int count = synth_find_fonts(sources, CLASSES[c], scratch, &files, error);
        if (count < 0) {
            return false;
        }
        for (int i = 0; i < count; i++) {
            cr_arena_mark mark = cr_arena_here(scratch);
            add_file(hands, &files[i], scratch);
            cr_arena_rewind(scratch, mark);
        }
    }
    return true;
}
