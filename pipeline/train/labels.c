// Three passes: find the header, and with it the delimiter; note how the file writes decimals and
// dates; then read the rows. A file gives all of its rows or none.
#include "pipeline/train/labels.h"

#include "base/common.h"
#include "pipeline/input/store.h"
#include "pipeline/train/labels_cell.h"
#include "pipeline/train/labels_table.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FILE_COLUMN = CR_LABEL_KINDS, ITEM_COLUMN, COLUMN_KINDS };
enum { MOST_TITLE_ROWS = 50 };

static const char *const COLUMN_NAMES[COLUMN_KINDS] = {
    [CR_LABEL_AMOUNT] = "amount", [CR_LABEL_COURTESY] = "courtesy",
    [CR_LABEL_LEGAL] = "legal",   [CR_LABEL_LEGAL_TEXT] = "legal_text",
    [CR_LABEL_DATE] = "date",     [CR_LABEL_PAYEE] = "payee",
    [CR_LABEL_MICR] = "micr",     [CR_LABEL_SIGNED] = "signed",
    [CR_LABEL_DIGITS] = "digits", [CR_LABEL_TEXT] = "text",
    [CR_LABEL_SPLIT] = "split",   [CR_LABEL_WRITER] = "writer",
    [FILE_COLUMN] = "file",       [ITEM_COLUMN] = "item"};

static const char *const TOTAL_NAMES[] = {"total", "totals", "sub_total", "grand_total", "sum"};

typedef struct {
    char delimiter;
    int line;
    int width;                 // up to its last cell with text
    int columns[COLUMN_KINDS]; // from 1; 0 where there is none
    int known;                 // how many there are
    const char *repeated;
    int rows_tried;
} header;

typedef struct {
    const char *path;
    header header;
    cr_label_habits habits;
    cr_labels *labels;
    int capacity;
    cr_error cause;
} reader;

static bool is_letter(char letter) {
    return (letter | ' ') >= 'a' && (letter | ' ') <= 'z';
}

// Case, spaces, punctuation and a unit in brackets do not count: "Legal Text", "Amount (USD)".
static bool is_named(const char *cell, const char *name) {
    for (; *cell && *cell != '(' && *cell != '['; cell++) {
        name += *name == '_';
        if (is_letter(*cell) ? (*cell | ' ') != *name++
                             : strchr("0123456789,;\t|", *cell) != nullptr) {
            return false;
        }
    }
    return !*name;
}

static int kind_named(const char *cell) {
    for (int kind = 0; kind < COLUMN_KINDS; kind++) {
        if (is_named(cell, COLUMN_NAMES[kind])) {
            return kind;
        }
    }
    return is_named(cell, "file_name") ? FILE_COLUMN : -1;
}

static int width_of(const cr_table_row *row) {
    int width = row->count;
    while (width > 0 && !row->cells[width - 1][0]) {
        width--;
    }
    return width;
}

static header as_header(const cr_table_row *row) {
    header found = {.line = row->line, .width = width_of(row)};
    for (int i = 0; i < found.width; i++) {
        int kind = kind_named(row->cells[i]);
        if (kind >= 0) {
            found.repeated = found.columns[kind] ? COLUMN_NAMES[kind] : found.repeated;
            found.columns[kind] = i + 1;
            found.known++;
        }
    }
    return found;
}

static bool is_header(const header *candidate) {
    return candidate->columns[FILE_COLUMN] &&
           candidate->known > 1 + (candidate->columns[ITEM_COLUMN] != 0);
}

static bool seek_header(void *context, const cr_table_row *row) {
    header *found = context;
    int rows_tried = found->rows_tried + 1;
    *found = as_header(row);
    found->rows_tried = rows_tried;
    return !is_header(found) && rows_tried <= MOST_TITLE_ROWS;
}

static bool explain(cr_table_result result, cr_error *cause) {
    if (result == CR_TABLE_BAD_QUOTES) {
        return cr_fail(cause, "a quotation mark is misplaced: put the cell in quotes, and double "
                              "each one inside it");
    }
    return result == CR_TABLE_NO_MEMORY ? cr_fail(cause, "out of memory") : result == CR_TABLE_READ;
}

static bool find_header(reader *self, const char *text, size_t size, int *line) {
    for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
        header found = {};
        cr_table_result result = cr_table_read(text, size, *delimiter, seek_header, &found, line);
        if (result == CR_TABLE_NO_MEMORY) {
            return explain(result, &self->cause);
        }
        if (is_header(&found)) {
            self->header = found;
            self->header.delimiter = *delimiter;
            return !found.repeated ||
                   cr_fail(&self->cause, "there are two columns named %s", found.repeated);
        }
    }
    *line = 0;
    return cr_fail(&self->cause, "there is no header row with a column named file and one named "
                                 "amount, courtesy, legal, legal_text, date, payee, micr, signed, "
                                 "digits or text");
}

// Without what keeps a spreadsheet from changing it: '=1+1 and ="0012".
static char *cell_of(const reader *self, const cr_table_row *row, int kind) {
    int column = self->header.columns[kind];
    if (column == 0 || column > row->count) {
        return nullptr;
    }
    char *cell = row->cells[column - 1];
    size_t size = strlen(cell);
    if (cell[0] == '\'' && cell[1] && strchr("=+-@'\t\r", cell[1])) {
        return cell + 1;
    }
    if (size >= 3 && cell[0] == '=' && cell[1] == '"' && cell[size - 1] == '"') {
        memmove(cell, cell + 2, size - 3);
        cell[size - 3] = '\0';
    }
    return cell[0] ? cell : nullptr;
}

static bool note_habits(void *context, const cr_table_row *row) {
    reader *self = context;
    for (int kind = 0; kind < CR_LABEL_KINDS && row->line > self->header.line; kind++) {
        const char *cell = cell_of(self, row, kind);
        if (cell) {
            cr_label_habits_note(&self->habits, kind, cell);
        }
    }
    return true;
}

static bool read_item(const char *cell, int *item, cr_error *cause) {
    char *end = nullptr;
    long number = cell ? strtol(cell, &end, 10) : 1;
    if (end && (*end == '.' || *end == ',')) { // data frames write 2.0
        end += 1 + strspn(end + 1, "0") * (strlen(end) <= 3);
    }
    if (number < 1 || number > INT_MAX || (end && *end)) {
        return cr_fail(cause, "item: \"%s\" is not a number from 1 up", cell);
    }
    *item = (int)number;
    return true;
}

static cr_label *add_label(reader *self) {
    cr_labels *labels = self->labels;
    if (labels->count >= self->capacity) {
        cr_label *rows = reallocarray(labels->rows, 2 * (size_t)labels->count + 1, sizeof *rows);
        if (!rows) {
            return nullptr;
        }
        labels->rows = rows;
        self->capacity = 2 * labels->count + 1;
    }
    return memset(&labels->rows[labels->count++], 0, sizeof(cr_label));
}

static bool looks_like_file(const char *name) {
    const char *ending = strrchr(name, '.');
    return ending && is_letter(ending[1]) && !strchr(ending, ' ');
}

// A total, a repeated header or a footnote, unless there really is such a file.
static bool is_remark(const reader *self, const cr_table_row *row, const char *file) {
    bool suspect =
        (width_of(row) == 1 && !looks_like_file(file)) || kind_named(file) == FILE_COLUMN;
    for (int i = 0; i < CR_COUNT(TOTAL_NAMES); i++) {
        suspect |= is_named(file, TOTAL_NAMES[i]);
    }
    if (!suspect) {
        return false;
    }
    char *path = cr_label_path(self->path, file, nullptr);
    bool exists = path && access(path, F_OK) == 0;
    free(path);
    return !exists;
}

static bool read_row(void *context, const cr_table_row *row) {
    reader *self = context;
    const char *file = cell_of(self, row, FILE_COLUMN);
    if (row->line <= self->header.line || (file && is_remark(self, row, file))) {
        return true;
    }
    if (width_of(row) > self->header.width) {
        return cr_fail(
            &self->cause,
            "the row has %d cells and the header %d: put a cell that holds '%c' in quotes",
            width_of(row), self->header.width, self->header.delimiter);
    }
    if (!file) {
        return cr_fail(&self->cause, "the row names no file");
    }
    cr_label *label = add_label(self);
    if (!label) {
        return cr_fail(&self->cause, "out of memory");
    }
    label->line = row->line;
    label->path = cr_label_path(self->path, file, &self->cause);
    if (!label->path || !read_item(cell_of(self, row, ITEM_COLUMN), &label->item, &self->cause)) {
        return false;
    }
    for (int kind = 0; kind < CR_LABEL_KINDS; kind++) {
        const char *cell = cell_of(self, row, kind);
        label->values[kind] =
            cell ? cr_label_value(kind, cell, &self->habits, &self->cause) : nullptr;
        if (cell && !label->values[kind]) {
            return cr_fail(&self->cause, "%s: %s", COLUMN_NAMES[kind], self->cause.message);
        }
    }
    return true;
}

static bool read_rows(reader *self, const char *text, size_t size, int *line) {
    if (size == 0) {
        return cr_fail(&self->cause, "the file is empty");
    }
    if (memchr(text, '\0', size)) {
        return cr_fail(&self->cause, "the file is not UTF-8 text, but perhaps UTF-16 or a "
                                     "workbook: save it as \"CSV UTF-8\"");
    }
    if (size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0) {
        text += 3;
        size -= 3;
    }
    if (!find_header(self, text, size, line)) {
        return false;
    }
    int before = self->labels->count;
    char delimiter = self->header.delimiter;
    if (!explain(cr_table_read(text, size, delimiter, note_habits, self, line), &self->cause) ||
        !explain(cr_table_read(text, size, delimiter, read_row, self, line), &self->cause)) {
        return false;
    }
    *line = self->header.line;
    return self->labels->count > before || cr_fail(&self->cause, "no rows follow the header");
}

static void drop_rows(cr_labels *labels, int kept) {
    while (labels->count > kept) {
        cr_label *label = &labels->rows[--labels->count];
        free(label->path);
        for (int kind = 0; kind < CR_LABEL_KINDS; kind++) {
            free(label->values[kind]);
        }
    }
    if (kept == 0) {
        free(labels->rows);
        labels->rows = nullptr;
    }
}

bool cr_labels_parse(cr_labels *labels, const char *path, const char *text, size_t size,
                     cr_error *error) {
    reader self = {.path = path, .labels = labels};
    int before = labels->count;
    int line = 0;
    if (read_rows(&self, text, size, &line)) {
        return true;
    }
    drop_rows(labels, before);
    return line ? cr_fail(error, "%s: line %d: %s", path, line, self.cause.message)
                : cr_fail(error, "%s: %s", path, self.cause.message);
}

bool cr_labels_read(cr_labels *labels, const char *path, cr_error *error) {
    FILE *file = fopen(path, "re");
    if (!file) {
        return cr_fail_errno(error, path, errno);
    }
    // Up to the first zero byte, which text does not have: a large file of another kind ends soon.
    char *text = nullptr;
    size_t capacity = 0;
    ssize_t size = getdelim(&text, &capacity, '\0', file);
    bool good = ferror(file) || (size < 0 && !feof(file))
                    ? cr_fail_errno(error, path, errno)
                    : cr_labels_parse(labels, path, text, size > 0 ? (size_t)size : 0, error);
    free(text);
    fclose(file);
    return good;
}

void cr_labels_free(cr_labels *labels) {
    drop_rows(labels, 0);
}
