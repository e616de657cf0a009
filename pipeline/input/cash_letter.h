// The checks of a cash letter, each with its record and its front image.
#ifndef PIPELINE_INPUT_CASH_LETTER_H
#define PIPELINE_INPUT_CASH_LETTER_H

#include "pipeline/input/records.h"
#include "pipeline/input/source.h"

// Starts as all zeros, with `records` opened.
typedef struct {
    cr_records records;
    cr_framed_record held; // read, but the start of the next entry
    bool holding;
    bool closed, ended; // by the file control record; by the end of the input
    int64_t bundle_items, bundle_cents;
    cr_error loss; // a fault that belongs to no one check, for the last entry
} cr_cash_letter;

// Sets the entry's record and place, or its failure.
bool cr_cash_letter_next(cr_cash_letter *letter, cr_entry *entry);

#endif
