#include "pipeline/train/labels_table.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    struct csv_parser parser;
    char *cell_text; // of one row, with room for the whole file
    size_t used;
    cr_table_visit *visit;
    void *context;
    cr_table_row row;
    int capacity;
    int line;      // being parsed
    bool has_text; // in any cell of the row
    bool stopped, exhausted;
} reader;

// The length of the blank that starts or ends at `text`, no-break spaces included.
static size_t blank_at(const char *text, size_t size, bool at_end) {
    if (size >= 1 && strchr(" \t\r\n", text[at_end ? size - 1 : 0])) {
        return 1;
    }
    return size >= 2 && memcmp(text + (at_end ? size - 2 : 0), "\xc2\xa0", 2) == 0 ? 2 : 0;
}

static void on_cell(void *bytes, size_t size, void *context) {
    reader *self = context;
    const char *text = bytes ? bytes : "";
    for (size_t blank; (blank = blank_at(text, size, false)); size -= blank) {
        text += blank;
    }
    for (size_t blank; (blank = blank_at(text, size, true));) {
        size -= blank;
    }
    cr_table_row *row = &self->row;
    if (row->count == self->capacity) {
        char **cells = reallocarray(row->cells, 2 * (size_t)row->count + 1, sizeof *cells);
        if (!cells) {
            self->stopped = self->exhausted = true;
            return;
        }
        row->cells = cells;
        self->capacity = 2 * row->count + 1;
    }
    char *cell = memcpy(self->cell_text + self->used, text, size);
    cell[size] = '\0';
    self->used += size + 1;
    row->cells[row->count++] = cell;
    self->has_text |= size > 0;
}

static void on_row(int, void *context) {
    reader *self = context;
    if (self->has_text && !self->stopped) {
        self->stopped = !self->visit(self->context, &self->row);
    }
    self->row.line = self->stopped ? self->row.line : self->line + 1;
    self->row.count = 0;
    self->used = 0;
    self->has_text = false;
}

static int is_space(unsigned char byte) {
    return byte == ' ';
}

// libcsv counts no lines, so it is given one at a time.
static cr_table_result read_lines(reader *self, const char *text, size_t size) {
    bool parsed = true;
    for (size_t start = 0, end = 0; start < size && parsed && !self->stopped; start = end) {
        while (end < size && text[end] != '\n' && text[end] != '\r') {
            end++;
        }
        end += end + 1 < size && text[end] == '\r' && text[end + 1] == '\n';
        end += end < size;
        self->line++;
        parsed = csv_parse(&self->parser, text + start, end - start, on_cell, on_row, self) ==
                 end - start;
    }
    parsed = parsed && (self->stopped || csv_fini(&self->parser, on_cell, on_row, self) == 0);
    if (!parsed || self->exhausted) {
        return csv_error(&self->parser) == CSV_EPARSE ? CR_TABLE_BAD_QUOTES : CR_TABLE_NO_MEMORY;
    }
    return self->stopped ? CR_TABLE_STOPPED : CR_TABLE_READ;
}

cr_table_result cr_table_read(const char *text, size_t size, char delimiter, cr_table_visit *visit,
                              void *context, int *line) {
    reader self = {
        .visit = visit, .context = context, .row.line = 1, .cell_text = malloc(size + 1)};
    // Strict, or a stray quote would swallow the rows up to the next one.
    csv_init(&self.parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&self.parser, (unsigned char)delimiter);
    csv_set_space_func(&self.parser, is_space);
    csv_set_blk_size(&self.parser, size + 1); // it grows by this much, and copies each time
    cr_table_result result = self.cell_text ? read_lines(&self, text, size) : CR_TABLE_NO_MEMORY;
    *line = self.row.line;
    csv_free(&self.parser);
    free(self.cell_text);
    free(self.row.cells);
    return result;
}
