// All the stages in one call: a decoded image in, its items out.
#ifndef PIPELINE_STAGES_READER_H
#define PIPELINE_STAGES_READER_H

#include "base/error.h"
#include "pipeline/checkread.h"
#include "pipeline/stages/item.h"

// A model with its options. Never changed after opening, so threads may share it.
typedef struct cr_reader {
    const cr_model *model;
    checkread_field_kind field;
    checkread_locale locale;
    double threshold;
    cr_item_rules rules;
    fst_graph constraint; // the user's grammar, if it has nodes
    cr_model *owned;
    cr_arena memory;
} cr_reader;

// A reader that borrows a model, and opens none of the options' files.
cr_reader cr_reader_of(const cr_model *model, const checkread_options *options);

cr_reader *cr_reader_open(const checkread_options *options, cr_error *error);
void cr_reader_free(cr_reader *reader);

// The graphs of a crop of the reader's field.
cr_field *cr_read_crop(const cr_reader *reader, const cr_image *image, cr_arena *arena);
// Those of the check in one region.
cr_check *cr_read_region(const cr_reader *reader, const cr_image *image, const cr_region *region,
                         cr_arena *arena);

// As cr_read_image, from what cr_page_find proposed. Leaves each item's region in `regions`.
int cr_read_regions(const cr_reader *reader, const cr_image *image, cr_region *regions,
                    int proposed, cr_arena *arena, checkread_item items[CR_MAX_REGIONS]);

// Returns how many items the image holds, at least 1, with `item` left 0. Boxes are in the pixels
// of `image`, which has square pixels. A page that is surely a check's back is CHECKREAD_SKIP with
// CHECKREAD_REASON_NO_CHECK: the caller turns that into a review unless a front came just before.
// A page with too many checks is one CHECKREAD_ERROR.
int cr_read_image(const cr_reader *reader, const cr_image *image, cr_arena *arena,
                  checkread_item items[CR_MAX_REGIONS]);

#endif
