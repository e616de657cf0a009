// Finding the fonts that fonts.csv lists, and reading their glyphs.
#ifndef PIPELINE_SYNTH_SURFACE_FONT_FILES_H
#define PIPELINE_SYNTH_SURFACE_FONT_FILES_H

#include "pipeline/synth/synth.h"

typedef struct {
    const char *path;
    const char *class_name; // the first column of fonts.csv, such as "cursive-formal"
} synth_font_file;

// The installed files of the rows whose class starts with `class_prefix`, in a fixed order. Every
// tenth such row is held out. Without `sources->data`, Debian's Liberation and DejaVu are the
// "print" class, and there is no other. Returns the count, or -1 if fonts.csv cannot be read.
int synth_find_fonts(const synth_sources *sources, const char *class_prefix, cr_arena *arena,
                     synth_font_file **files, cr_error *error);

// ASCII, with the rupee sign at '^'.
enum { SYNTH_GLYPHS = 128 };

typedef struct {
    cr_image cover; // 0 wide if the font lacks the character, and for a space
    int left, top;  // of `cover` from the pen's place on the baseline; up is negative
    float advance;
} synth_glyph;

// Draws the glyphs, unhinted, at the scale that makes digits and capitals about `size` pixels
// high. Returns false if the file is no font, or has no Latin letters and digits.
bool synth_load_glyphs(const char *path, float size, cr_arena *arena,
                       synth_glyph glyphs[SYNTH_GLYPHS]);

#endif
