// Tells a file's format from its first bytes.
#ifndef PIPELINE_INPUT_FORMAT_H
#define PIPELINE_INPUT_FORMAT_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { CR_FORMAT_HEAD_BYTES = 1024 };

typedef enum {
    CR_FORMAT_TIFF,
    CR_FORMAT_PNG,
    CR_FORMAT_JPEG,
    CR_FORMAT_WEBP,
    CR_FORMAT_PDF,
    CR_FORMAT_CASH_LETTER,
    CR_FORMAT_UNSUPPORTED_IMAGE,
    CR_FORMAT_OTHER
} cr_format;

// For the last two kinds, `error` says what the file is instead.
cr_format cr_format_of(const uint8_t *head, size_t size, cr_error *error);

#endif
