#include "pipeline/api/handle.h"

#include <stdlib.h>

checkread_reader *checkread_open(const checkread_options *options, checkread_error *error) {
    checkread_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        cr_fail(error, "out of memory");
        return nullptr;
    }
    checkread_error ignored;
    reader->stages =
        cr_reader_open(options ? options : &(checkread_options){}, error ? error : &ignored);
    if (!reader->stages) {
        free(reader);
        return nullptr;
    }
    pthread_mutex_init(&reader->lock, nullptr);
    return reader;
}

void checkread_close(checkread_reader *reader) {
    if (!reader) {
        return;
    }
    while (reader->idle) {
        cr_workspace *workspace = reader->idle;
        reader->idle = workspace->next;
        cr_arena_free(&workspace->arena);
        free(workspace);
    }
    pthread_mutex_destroy(&reader->lock);
    cr_reader_free(reader->stages);
    free(reader);
}

cr_workspace *cr_workspace_borrow(checkread_reader *reader) {
    pthread_mutex_lock(&reader->lock);
    cr_workspace *workspace = reader->idle;
    if (workspace) {
        reader->idle = workspace->next;
    }
    pthread_mutex_unlock(&reader->lock);
    return workspace ? workspace : calloc(1, sizeof *workspace);
}

void cr_workspace_return(checkread_reader *reader, cr_workspace *workspace) {
    cr_arena_reset(&workspace->arena);
    workspace->arena.exhausted = nullptr;
    pthread_mutex_lock(&reader->lock);
    workspace->next = reader->idle;
    reader->idle = workspace;
    pthread_mutex_unlock(&reader->lock);
}
