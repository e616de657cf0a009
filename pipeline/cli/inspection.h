// What eval and explain share: the reader's options, and a page that is written whole or not at
// all.
#ifndef PIPELINE_CLI_INSPECTION_H
#define PIPELINE_CLI_INSPECTION_H

#include "base/error.h"
#include "pipeline/checkread.h"

#include <getopt.h>
#include <stdio.h>

// clang-format off
#define CLI_READER_OPTIONS \
    {"model", required_argument, nullptr, 'm'}, {"payees", required_argument, nullptr, 'p'}, \
    {"locale", required_argument, nullptr, 'l'}, {"min-confidence", required_argument, nullptr, 'c'}
// clang-format on

// Takes `optarg` for one of those, or for --field as 'F' or --grammar as 'g'.
void cli_take_reader_option(int option, checkread_options *reader);

// Ends the program if writing `page` would destroy a scan or a file that this run reads.
void cli_protect_inputs(const char *page, const checkread_options *reader, char **paths);

bool cli_write_page(const char *path, void (*write)(FILE *out, void *context), void *context,
                    cr_error *error);

#endif
