#include "base/embed.h"
#include "pipeline/stages/model.h"

CR_EMBED(cr_builtin_model, "models/default.model");

bool cr_model_archive(const char *path, nn_archive *archive, cr_arena *arena, cr_error *error) {
    if (path) {
        return nn_archive_load(archive, path, arena, error);
    }
    size_t size = (uintptr_t)cr_builtin_model_end - (uintptr_t)cr_builtin_model;
    return nn_archive_open(archive, cr_builtin_model, size, error);
}
