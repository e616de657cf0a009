// A line of ink that is not yet on paper: what a hand or a printer makes of a text.
#ifndef PIPELINE_SYNTH_INK_H
#define PIPELINE_SYNTH_INK_H

#include "pipeline/synth/synth.h"

typedef struct {
    cr_image cover;  // 0 is no ink, 255 is full ink
    synth_line line; // in the pixels of `cover`; the caller sets `kind`
} synth_ink;

// What to write. `text` is ASCII with this markup, none of which appears in the line's label:
//   $ and ^    a dollar and a rupee sign
//   _          a rule that fills the room left in `max_width` (at an end, or before the cents)
//   {56}       raised cents; digits in braces are labelled as raised, `xx` and `no` as they are
//   {56|}      raised and underlined
//   {56|100}   stacked; the bar and the denominator get no label
//   {56/100}   a small diagonal fraction; the slash and the denominator are labelled plainly
// CR_STRUCK is a scribbled-out character or word, and is labelled.
typedef struct {
    const char *text;
    float size;      // height of digits and capitals, in pixels
    float max_width; // the line is narrowed, and then made smaller, until it fits
    float pitch;     // if not 0, each character is centred in a cell this wide, as in a comb
} synth_request;

#endif
