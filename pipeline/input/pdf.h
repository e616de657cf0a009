// PDF pages, through poppler's pdfinfo, pdfimages and pdftoppm. The store needs a descriptor.
#ifndef PIPELINE_INPUT_PDF_H
#define PIPELINE_INPUT_PDF_H

#include "pipeline/input/raster.h"
#include "pipeline/input/store.h"

bool cr_pdf_count_pages(const cr_store *store, int *count, cr_error *error);
// `page` counts from 1.
bool cr_pdf_decode(const cr_store *store, int page, cr_raster *raster);

#endif
