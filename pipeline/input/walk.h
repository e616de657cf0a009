// The files to read under a path.
#ifndef PIPELINE_INPUT_WALK_H
#define PIPELINE_INPUT_WALK_H

#include "base/error.h"

// `problem` is nullptr for a file to open with cr_source_open, or says why a folder could not be
// listed. Both arguments last only for the call. Returning false stops the walk.
typedef bool cr_walk_visit(void *context, const char *path, const cr_error *problem);

// Visits `path` itself if it is no folder, whether or not it exists. Otherwise visits the files
// under it, sorted bytewise in each folder, following links but entering no folder twice. Files
// that are no images, PDFs or cash letters are passed over. Unsupported and damaged images are
// visited, so that opening them reports the cause. Returns false if `visit` did.
bool cr_walk(const char *path, cr_walk_visit *visit, void *context);

#endif
