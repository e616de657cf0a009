// Printed text: the form's own type, the faces that machines fill fields in with, and E-13B.
#ifndef PIPELINE_SYNTH_SURFACE_PRINT_H
#define PIPELINE_SYNTH_SURFACE_PRINT_H

#include "pipeline/synth/ink.h"

// Read-only once open, so threads share it.
typedef struct synth_fonts synth_fonts;

synth_fonts *synth_fonts_open(const synth_sources *sources, cr_error *error);
void synth_fonts_free(synth_fonts *fonts);

typedef struct {
    int font;
    float weight;   // added to each side of a stroke, in sizes
    float slant;    // sideways per unit of height
    float width;    // 1 is the font's own
    float tracking; // added between characters, in sizes
    float wear;     // 0 is even ink, 1 a dry ribbon
    float wobble;   // how far a typewriter's characters leave the baseline, in sizes
    float dots;     // rows of a dot matrix in a size, or 0
    float ribs;     // ridges that a check writer presses into a size, or 0
} synth_typeface;

// With `filled_in`, a laser, typewriter, dot-matrix or check-writer face for a field's content;
// otherwise a face for the form's own printing.
synth_typeface synth_typeface_pick(const synth_fonts *fonts, bool filled_in, cr_random *random);

void synth_print(const synth_fonts *fonts, const synth_typeface *face, const synth_request *request,
                 cr_random *random, cr_arena *arena, synth_ink *ink);

// Word shapes that look like Hindi, about as long as the text. The label is empty.
void synth_print_devanagari(const synth_fonts *fonts, const synth_request *request,
                            cr_random *random, cr_arena *arena, synth_ink *ink);

// The text holds CR_MICR_ALPHABET and spaces, which are empty positions and get no label.
void synth_print_micr(const synth_request *request, cr_random *random, cr_arena *arena,
                      synth_ink *ink);

#endif
