// One image from a file, in one call.
#ifndef PIPELINE_INPUT_LOAD_H
#define PIPELINE_INPUT_LOAD_H

#include "base/error.h"
#include "pipeline/image/image.h"

// `item` is the page or cash-letter check, from 1. The message names the file. This passes over
// all earlier items: to visit many of one file, keep its entries (source.h).
bool cr_input_load(const char *path, int item, cr_arena *arena, cr_image *image, cr_error *error);

#endif
