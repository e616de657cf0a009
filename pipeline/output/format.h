// An item as a line of text, JSON or CSV.
#ifndef PIPELINE_OUTPUT_FORMAT_H
#define PIPELINE_OUTPUT_FORMAT_H

#include "pipeline/checkread.h"

#include <jansson.h>
#include <stdio.h>

typedef struct {
    const char *source;
    const checkread_item *item;
    checkread_field_kind field; // what the input is a crop of
} cr_outcome;

typedef struct {
    void (*head)(FILE *out, checkread_field_kind field);
    // False if memory runs out.
    bool (*item)(FILE *out, const cr_outcome *outcome);
} cr_writer;

extern const cr_writer CR_WRITER_TEXT, CR_WRITER_JSON, CR_WRITER_CSV;

enum { CR_CONFIDENCE_DIGITS = 6 };
#define CR_JSON_STYLE JSON_REAL_PRECISION(CR_CONFIDENCE_DIGITS)

// Rounded down, so that a printed confidence never claims more than there is.
static inline double cr_shown_confidence(double confidence) {
    return confidence > 0 ? (int)(confidence * 1e6) / 1e6 : 0;
}

// What to show of a field: its value, or the text of one whose kind has no other.
static inline const char *cr_field_reading(const checkread_item *item, checkread_field_kind kind) {
    const checkread_field *field = &item->fields[kind];
    bool is_text = kind == CHECKREAD_PAYEE || kind == CHECKREAD_MICR ||
                   (kind == CHECKREAD_TEXT && !field->value[0]);
    return is_text ? field->text : field->value;
}

// Each of these is nullptr if memory runs out.
json_t *cr_json_outcome(const cr_outcome *outcome);
json_t *cr_json_amount(checkread_amount amount);
json_t *cr_json_box(checkread_box box);
json_t *cr_json_names(unsigned bits, const char *(*name_of)(unsigned bit));
// Any bytes, as cr_valid_utf8 gives them; JSON's null for an empty text.
json_t *cr_json_text(const char *text);

#endif
