// Turns the markup of ink.h into placed marks and a label, whatever will draw them.
#ifndef PIPELINE_SYNTH_SURFACE_TYPESET_H
#define PIPELINE_SYNTH_SURFACE_TYPESET_H

#include "pipeline/synth/ink.h"
#include "pipeline/synth/surface/font_files.h"

// A character's measures, in sizes. Its ink lies from `left` to `right` of the pen.
typedef struct {
    float left, right, advance;
} synth_measures;

// In pixels of the cover. A mark of '_' is a rule along its baseline.
typedef struct {
    char character;
    float pen, baseline;
    float width, height; // the pixels in one size, each way; for a rule, `width` is its length
} synth_mark;

// Makes the ink's label and its empty cover, and returns the number of marks. `tracking` is in
// sizes.
int synth_typeset(const synth_measures measures[SYNTH_GLYPHS], float width, float tracking,
                  const synth_request *request, cr_arena *arena, synth_ink *ink,
                  synth_mark **marks);

// Gives the ink a cover for `length` pixels of line and no label. The line starts at frame.left.
void synth_ink_begin(synth_ink *ink, float length, float size, cr_arena *arena);

// Adds a character to the label, if there is room, and stretches the frame over the label.
void synth_ink_label(synth_ink *ink, char label, float left, float right);

#endif
