// What an item's surroundings say of it: the pages before it, and a cash letter's record.
#ifndef PIPELINE_API_CONTEXT_H
#define PIPELINE_API_CONTEXT_H

#include "pipeline/checkread.h"

// Numbers one page's items. A back stays skipped only if a front on the same page or the page
// before has no back yet; otherwise it may be a front that was misjudged, and goes to review.
void cr_context_sequence(checkread_item *items, int count, checkread_sequence *sequence);

// A cash letter's image is one check's front. Leaves the likeliest of `items` as items[0], with
// `record` beside it, and sends it to review if the two differ.
void cr_context_record(checkread_item *items, int count, const checkread_record *record);

#endif
