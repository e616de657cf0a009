// From marks to pixels.
#ifndef PIPELINE_SYNTH_FORMS_DRAW_H
#define PIPELINE_SYNTH_FORMS_DRAW_H

#include "pipeline/synth/forms/form.h"

// The part of a form that becomes `sample->image`.
typedef struct {
    const synth_form *form;
    synth_sample *sample;
    cr_arena *arena;
    float dpi;
    int left, top; // of the image, in the form's pixels
} form_canvas;

// A text mark's ink, and the place of its top left corner in the form's pixels.
typedef struct {
    synth_ink ink;
    int x, y;
} form_inked;

void form_ink(const form_canvas *canvas, const form_mark *mark, form_inked *inked);
// Puts the ink on the image and, if the mark is labelled, its line in the sample.
void form_lay(const form_canvas *canvas, const form_mark *mark, const form_inked *inked);
// Draws any mark, unless it is clear of the image.
void form_draw(const form_canvas *canvas, const form_mark *mark);

#endif
