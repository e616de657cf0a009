// The options of the read command.
#ifndef PIPELINE_CLI_READ_OPTIONS_H
#define PIPELINE_CLI_READ_OPTIONS_H

#include "pipeline/checkread.h"

// In the order of their names, "text|json|csv".
typedef enum { CLI_TEXT, CLI_JSON, CLI_CSV } cli_format;

typedef struct {
    checkread_options reader;
    cli_format format;
    char **paths; // ends with nullptr
    const char *files_from, *output, *report;
    bool resume;
    int jobs;
    int shard, shards; // `shard` counts from 0
} cli_read_options;

// Ends the program for --help, --version and wrong usage.
cli_read_options cli_read_options_parse(int argc, char **argv);

#endif
