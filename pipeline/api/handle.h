// Inside a checkread_reader: the stages, and the working memory that threads borrow.
#ifndef PIPELINE_API_HANDLE_H
#define PIPELINE_API_HANDLE_H

#include "pipeline/stages/reader.h"

#include <pthread.h>

typedef struct cr_workspace {
    cr_arena arena;
    struct cr_workspace *next;
} cr_workspace;

struct checkread_reader {
    cr_reader *stages;
    pthread_mutex_t lock;
    cr_workspace *idle; // as many as threads ever read at once
};

// nullptr if memory runs out.
cr_workspace *cr_workspace_borrow(checkread_reader *reader);
void cr_workspace_return(checkread_reader *reader, cr_workspace *workspace);

#endif
