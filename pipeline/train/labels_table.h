// The text of a labels file as rows of trimmed cells, through libcsv.
#ifndef PIPELINE_TRAIN_LABELS_TABLE_H
#define PIPELINE_TRAIN_LABELS_TABLE_H

#include <stddef.h>

typedef struct {
    int line; // on which the row starts
    int count;
    char **cells;
} cr_table_row;

// Returning false stops the reading. The cells may be changed, and last only for the call.
typedef bool cr_table_visit(void *context, const cr_table_row *row);

typedef enum {
    CR_TABLE_READ,
    CR_TABLE_STOPPED,
    CR_TABLE_BAD_QUOTES,
    CR_TABLE_NO_MEMORY
} cr_table_result;

// Visits the rows that are not empty. `line` is left at the start of the last row begun.
cr_table_result cr_table_read(const char *text, size_t size, char delimiter, cr_table_visit *visit,
                              void *context, int *line);

#endif
