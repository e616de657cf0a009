// What the HTML pages share. A page is one file, and its policy lets it load nothing from outside.
#ifndef PIPELINE_OUTPUT_HTML_H
#define PIPELINE_OUTPUT_HTML_H

#include "pipeline/image/image.h"

#include <stdio.h>

// Everything up to and including <body>, with assets/page.css.
void cr_html_begin(FILE *out, const char *title);
void cr_html_end(FILE *out);

// Escapes `text` for an element or a quoted attribute.
void cr_html_text(FILE *out, const char *text);

// Each writes "data:...", for a src or href attribute. The image becomes a PNG if it is small,
// otherwise a JPEG; false means that it could not be encoded.
void cr_html_data_uri(FILE *out, const char *media_type, const uint8_t *bytes, size_t size);
bool cr_html_image_uri(FILE *out, const cr_image *image, cr_arena *arena);

#endif
