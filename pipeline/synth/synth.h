// The generator: whole checks and field crops with their labels. A sample is a pure function of
// the assets and the random stream, lives in the caller's arena, and may be drawn on any thread.
#ifndef PIPELINE_SYNTH_SYNTH_H
#define PIPELINE_SYNTH_SYNTH_H

#include "base/error.h"
#include "base/random.h"
#include "pipeline/image/image.h"
#include "pipeline/stages/kinds.h"

enum { SYNTH_MAX_TEXT = 160, SYNTH_MAX_LINES = 24 };

typedef struct {
    const char *data;  // a folder of public handwriting sets; nullptr draws with built-in strokes
    const char *fonts; // a folder with a node_modules of font packages, or nullptr
    bool held_out;     // use only the tenth of writers and fonts that training never sees
} synth_sources;

typedef struct synth_assets synth_assets;

synth_assets *synth_assets_open(const synth_sources *sources, cr_error *error);
void synth_assets_free(synth_assets *assets);

// One line as drawn. `text` holds only characters of alphabet.h, with single spaces between words
// and none at the ends or in a MICR line; it is empty for a signature. Character i spans
// [left[i], right[i]] in the image, measured at the frame's middle so that slant adds nothing.
typedef struct {
    cr_line_kind kind;
    cr_frame frame; // from the first character to the last: no currency sign, no trailing rule
    char text[SYNTH_MAX_TEXT];
    float left[SYNTH_MAX_TEXT], right[SYNTH_MAX_TEXT];
} synth_line;

typedef struct {
    cr_image image;
    cr_page_kind kind;
    int line_count; // a blank field has no line
    synth_line lines[SYNTH_MAX_LINES];
    int64_t courtesy_cents, legal_cents; // -1 where blank or struck out
    int date;                            // yyyymmdd, or 0
    bool raised_cents;                   // the figures' cents are raised or stacked
} synth_sample;

typedef struct {
    float differ; // share of checks whose figures and words disagree by a near miss
    float blank;  // chance that a field is left blank
    float other;  // share of pages that are backs or no checks
    float struck; // added to the small chance that handwritten words hold a scribbled-out one
    float raised; // share of crops of figures that are planned again until their cents are raised
} synth_mix;

// An upright page that a check fills, but for a margin, at 100 to 240 dpi.
void synth_check(const synth_assets *assets, const synth_mix *mix, cr_random *random,
                 cr_arena *arena, synth_sample *sample);

typedef enum {
    SYNTH_CROP_COURTESY,
    SYNTH_CROP_LEGAL,
    SYNTH_CROP_DATE,
    SYNTH_CROP_PAYEE,
    SYNTH_CROP_MICR,
    SYNTH_CROP_DIGITS, // a string of digits with any separators and end marks
    SYNTH_CROP_TEXT,   // words and names, over the whole alphabet
    SYNTH_CROP_KINDS
} synth_crop_kind;

// One line, lines[0], with what surrounds it on a check for 1.5 sizes above and below its middle
// and 2 sizes past each end. Far cheaper than a whole check. Of `mix`, only `struck` and `raised`
// apply.
void synth_crop(const synth_assets *assets, synth_crop_kind kind, const synth_mix *mix,
                cr_random *random, cr_arena *arena, synth_sample *sample);

// A scanned line in the proportions of another hand; `freedom` is from 0, for the same, to 1.
cr_image synth_restyle(const cr_image *line, float freedom, cr_random *random, cr_arena *arena);

// A scanned line of real writing, as another pen, paper and scanner might have left it. The
// result has the same size, and the writing stays within a few pixels of where it was.
cr_image synth_distress(const cr_image *line, cr_random *random, cr_arena *arena);

#endif
