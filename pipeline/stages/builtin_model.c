#include "pipeline/stages/model.h"

// Arrays are used in place.
alignas(64) static const uint8_t MODEL[] = {
#embed "../../models/default.model"
};

bool cr_model_archive(const char *path, nn_archive *archive, cr_arena *arena, cr_error *error) {
    if (path) {
        return nn_archive_load(archive, path, arena, error);
    }
    return nn_archive_open(archive, MODEL, sizeof MODEL, error);
}
