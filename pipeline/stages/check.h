// One page through every stage, with all its graphs kept: for the item, and for `explain`.
#ifndef PIPELINE_STAGES_CHECK_H
#define PIPELINE_STAGES_CHECK_H

#include "pipeline/checkread.h"
#include "pipeline/stages/decide.h"
#include "pipeline/stages/page.h"

typedef struct {
    cr_page page; // upright
    cr_located located;
    float kinds[CR_PAGE_KINDS]; // probabilities
    float front;                // of being an upright front
    checkread_locale locale;
    cr_field amounts[CR_SIDES], date, payee, micr;
    cr_joint joint;
    unsigned reasons;
} cr_check;

// A field that is ready to be read. `kind` is not CHECKREAD_WHOLE_CHECK.
cr_field cr_field_for(const cr_model *model, checkread_field_kind kind, checkread_locale locale,
                      const cr_image *image, const cr_located *located, cr_arena *arena);
// For reading only: free text is steered by the model's letter n-gram, if it has one.
void cr_field_use_prose(cr_field *field, const cr_model *model);

// Cuts the region out, turns it upright and runs the locator.
cr_check *cr_check_locate(const cr_model *model, const cr_image *source, const cr_region *region,
                          bool training, cr_arena *arena);
// The country that the page's looks and its MICR line, if read, point to; AUTO if they leave doubt.
checkread_locale cr_check_locale(const cr_check *check);
// Reads all fields. `locale` may be AUTO.
void cr_check_read(cr_check *check, const cr_model *model, checkread_locale locale,
                   double threshold, cr_arena *arena);
// Whether a page that was read has more of a check than its looks: a MICR line, or two amounts.
bool cr_check_is_convincing(const cr_check *check);

#endif
