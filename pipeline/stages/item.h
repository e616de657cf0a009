// From graphs to the plain facts of a checkread_item.
#ifndef PIPELINE_STAGES_ITEM_H
#define PIPELINE_STAGES_ITEM_H

#include "pipeline/stages/check.h"
#include "pipeline/stages/payees.h"

typedef struct {
    const cr_payees *payees; // or nullptr
    int today;               // yyyymmdd
    double field_threshold;  // the confidence from which a single field is accepted
} cr_item_rules;

// Boxes are held within `source`.
void cr_item_from_check(const cr_check *check, const cr_image *source, const cr_item_rules *rules,
                        checkread_item *item);
void cr_item_from_crop(const cr_field *field, checkread_field_kind kind, const cr_item_rules *rules,
                       checkread_item *item);

#endif
