#include "pipeline/cli/inspection.h"

#include "base/file.h"
#include "pipeline/cli/arguments.h"
#include "pipeline/cli/inputs.h"

#include <float.h>
#include <stdlib.h>

void cli_take_reader_option(int option, checkread_options *reader) {
    reader->model = option == 'm' ? optarg : reader->model;
    reader->payees = option == 'p' ? optarg : reader->payees;
    reader->grammar = option == 'g' ? optarg : reader->grammar;
    if (option == 'l') {
        reader->locale = cli_choice("--locale", optarg, "auto|us|ca|in");
    } else if (option == 'F') {
        reader->field = CHECKREAD_COURTESY +
                        cli_choice("--field", optarg, "courtesy|legal|date|payee|micr|digits|text");
    } else if (option == 'c') { // to the library, 0 means the model's own threshold
        reader->min_confidence = cli_number("--min-confidence", optarg, 0, 1) + FLT_MIN;
    }
}

void cli_protect_inputs(const char *page, const checkread_options *reader, char **paths) {
    cli_inputs_protect(&(cli_read_options){.reader = *reader, .paths = paths}, page);
}

bool cli_write_page(const char *path, void (*write)(FILE *out, void *context), void *context,
                    cr_error *error) {
    char *bytes = nullptr;
    size_t size = 0;
    FILE *out = open_memstream(&bytes, &size);
    if (!out) {
        return cr_fail(error, "out of memory");
    }
    write(out, context);
    bool whole = !ferror(out);
    whole &= fclose(out) == 0;
    bool written =
        whole ? cr_file_replace(path, bytes, size, error) : cr_fail(error, "out of memory");
    free(bytes);
    return written;
}
