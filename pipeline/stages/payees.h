// A list of expected payees, as a grammar in which a name may be misread at a price.
#ifndef PIPELINE_STAGES_PAYEES_H
#define PIPELINE_STAGES_PAYEES_H

#include "pipeline/stages/field.h"

typedef struct {
    int count;
    const char **names; // as listed
    fst_graph tree;     // reads letters and digits, and writes a name's number from 1
} cr_payees;

// UTF-8, one name a line.
bool cr_payees_read(const char *path, cr_payees *payees, cr_arena *arena, cr_error *error);

typedef struct {
    const char *name; // nullptr if the ink is more likely some name that is not listed
    float confidence;
} cr_payee_match;

cr_payee_match cr_payees_match(const cr_payees *payees, const cr_field *field);

#endif
