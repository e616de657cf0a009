// Handwriting: a made-up writer turns text into ink, with the exact place of every character.
#ifndef PIPELINE_SYNTH_HAND_HAND_H
#define PIPELINE_SYNTH_HAND_HAND_H

#include "pipeline/synth/ink.h"

// All sources of glyphs. Read-only once open, so threads may share it.
typedef struct synth_hands synth_hands;

synth_hands *synth_hands_open(const synth_sources *sources, cr_error *error);
void synth_hands_free(synth_hands *hands);

// Shifts the odds of letter and digit forms. European includes South American.
typedef enum { SYNTH_HAND_AMERICAN, SYNTH_HAND_INDIAN, SYNTH_HAND_EUROPEAN } synth_school;

typedef struct synth_face synth_face;

typedef struct {
    float width;    // in sizes
    float shade;    // 1 is full ink
    float pressure; // how much width and shade vary along a stroke
    float contrast; // how much thinner a stroke is on the way up
    float taper;    // how much a stroke fades as the pen lifts
    float skips;    // dry spots for each size of stroke
    float tremor;   // in sizes
} synth_pen;

// One person's hand. Lengths are in sizes: the height of a digit or a capital is 1.
typedef struct {
    uint64_t habits; // seeds whatever this writer does the same way each time
    synth_school school;
    const synth_face *digits, *capitals, *letters;
    const synth_face *other_letters; // mixed in among `letters`
    float mixing;                    // share of letters that come from `other_letters`
    float fickleness;                // chance of a form that is not the habitual one
    bool typeset;                    // a font as a printer sets it, with its own stroke widths
    synth_pen pen;
    float slant; // to the right, for each unit of height
    float digit_width, letter_width;
    float x_height, ascender, descender;
    float digit_gap, letter_gap, word_gap;
    float digit_joining, letter_joining, zero_joining; // chances that the pen stays down
    float zero_size;                                   // of zeros after the first digit
    float sloppiness;                                  // 0 is a copybook, 1 is careless
    float trailing;                                    // how much the end of a word flattens
    float hooks;                                       // chance of a hook at a stroke's end
    float tails;                                       // length of a word's first and last stroke
} synth_writer;

synth_writer synth_writer_pick(const synth_hands *hands, synth_school school, cr_random *random);

void synth_write(const synth_hands *hands, const synth_writer *writer, const synth_request *request,
                 cr_random *random, cr_arena *arena, synth_ink *ink);

// A signature, from a legible name to a scrawl. Its label is empty, and its frame covers it.
void synth_sign(const synth_hands *hands, const synth_writer *writer, const synth_request *request,
                cr_random *random, cr_arena *arena, synth_ink *ink);

#endif
