// libtiff over a cursor, with its messages kept from stderr, and the pages of a TIFF in order.
#ifndef PIPELINE_INPUT_TIFF_FILE_H
#define PIPELINE_INPUT_TIFF_FILE_H

#include "pipeline/input/source.h"
#include "pipeline/input/store.h"

#include <tiffio.h>

// Must not move while it is open.
typedef struct {
    TIFF *tiff;
    cr_cursor cursor;
    bool damaged;    // libtiff has reported an error, or a warning that means lost pixels
    cr_error detail; // the first such report
    bool started, ended;
} cr_tiff_file;

// Reads the header only.
bool cr_tiff_open(cr_tiff_file *file, cr_cursor cursor, cr_error *error);
// Takes all zeros too.
void cr_tiff_close(cr_tiff_file *file);
// Reports what went wrong, and returns false.
bool cr_tiff_fail(const cr_tiff_file *file, cr_error *error);

// Sets the entry's page, or its failure. Thumbnails and masks are no pages.
bool cr_tiff_next(cr_tiff_file *file, cr_entry *entry);

#endif
