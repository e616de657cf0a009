#include "pipeline/cli/inputs.h"

#include "base/common.h"
#include "pipeline/cli/arguments.h"
#include "pipeline/input/format.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

bool cli_inputs_open(const cli_read_options *options, FILE **list, cr_error *error) {
    const char *path = options->files_from;
    *list = !path ? nullptr : strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    return !path || *list || cr_fail(error, "%s: %s", path, strerror(errno));
}

static bool visit_list(const char *name, FILE *list, cr_walk_visit *visit, void *context) {
    char *line = nullptr;
    size_t capacity = 0;
    bool going = true;
    cr_error problem = {""};
    for (ssize_t length; going && (length = getline(&line, &capacity, list)) > 0;) {
        if (strlen(line) != (size_t)length) {
            cr_fail(&problem, "the list holds NUL bytes; save it as UTF-8, with one path a line");
            break;
        }
        while (length && strchr("\r\n", line[length - 1])) {
            line[--length] = '\0';
        }
        size_t mark = strlen(BYTE_ORDER_MARK);
        const char *path = strncmp(line, BYTE_ORDER_MARK, mark) == 0 ? line + mark : line;
        if (path[strspn(path, " \t")]) {
            going = cr_walk(strcmp(path, "-") == 0 ? "./-" : path, visit, context);
        }
    }
    if (going && !problem.message[0] && !feof(list)) {
        cr_fail(&problem, "cannot read the list: %s", strerror(errno));
    }
    free(line);
    return problem.message[0] ? visit(context, name, &problem) : going;
}

bool cli_inputs_visit(const cli_read_options *options, FILE *list, cr_walk_visit *visit,
                      void *context) {
    for (char **path = options->paths; *path; path++) {
        bool is_stdin = strcmp(*path, "-") == 0;
        if (!(is_stdin ? visit(context, *path, nullptr) : cr_walk(*path, visit, context))) {
            return false;
        }
    }
    return !list || visit_list(options->files_from, list, visit, context);
}

static bool count_file(void *count, const char *, const cr_error *) {
    ++*(int64_t *)count;
    return true;
}

int64_t cli_inputs_count(const cli_read_options *options, FILE *list) {
    fpos_t start;
    if (list && fgetpos(list, &start) != 0) {
        return 0;
    }
    int64_t count = 0;
    cli_inputs_visit(options, list, count_file, &count);
    if (list) {
        fsetpos(list, &start);
    }
    return (count + options->shards - 1 - options->shard) / options->shards;
}

bool cli_same_file(const char *path, const char *other_path) {
    struct stat one;
    struct stat other;
    return path && other_path && stat(path, &one) == 0 && stat(other_path, &other) == 0 &&
           one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

static bool is_scan(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file) {
        return false;
    }
    uint8_t head[CR_FORMAT_HEAD_BYTES];
    size_t size = fread(head, 1, sizeof head, file);
    fclose(file);
    return size && cr_format_of(head, size, &(cr_error){}) != CR_FORMAT_OTHER;
}

static void protect(const char *input, const char *path) {
    if (input && cli_same_file(strcmp(input, "-") == 0 ? "/dev/stdin" : input, path)) {
        cli_usage_error("%s is an input, and will not be overwritten", path);
    }
}

void cli_inputs_protect(const cli_read_options *options, const char *path) {
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return;
    }
    const char *named[] = {options->files_from, options->reader.model, options->reader.grammar,
                           options->reader.payees};
    for (int i = 0; i < CR_COUNT(named); i++) {
        protect(named[i], path);
    }
    for (char **input = options->paths; *input; input++) {
        protect(*input, path);
    }
    // This covers what is in folders and lists, and `--output *.tif`.
    if (is_scan(path)) {
        cli_usage_error("%s is an image, PDF or cash letter, and will not be overwritten", path);
    }
}
