#include "pipeline/cli/arguments.h"

#include "base/common.h"
#include "pipeline/cli/commands.h"

#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 32, MAX_JOBS = 1024 };

[[gnu::format(printf, 1, 0)]] static void print(const char *format, va_list arguments) {
    fputs("checkread: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

int cli_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print(format, arguments);
    va_end(arguments);
    return CLI_FAILED;
}

void cli_usage_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print(format, arguments);
    va_end(arguments);
    fputs("Add --help to see the options.\n", stderr);
    exit(CLI_USAGE);
}

int cli_next_option(int argc, char **argv, const struct option *options, const char *help) {
    struct option all[MAX_OPTIONS + 2] = {{"help", no_argument, nullptr, 'h'}};
    char letters[2 * MAX_OPTIONS + 3] = ":h";
    char *letter = letters + 2;
    for (int i = 0; i < MAX_OPTIONS && options[i].name; i++) {
        all[i + 1] = options[i];
        if (options[i].val == 'j' || options[i].val == 'o') {
            *letter++ = (char)options[i].val;
            *letter++ = ':';
        }
    }
    int before = optind;
    int option = getopt_long(argc, argv, letters, all, nullptr);
    if (option == 'h') {
        fputs(help, stdout);
        exit(fflush(stdout) == 0 ? CLI_OK : cli_fail("cannot write: %s", strerror(errno)));
    }
    if (option == ':') {
        cli_usage_error("%s needs a value", argv[optind - 1]);
    }
    if (option == '?') {
        if (optind > before && strncmp(argv[optind - 1], "--", 2) == 0) {
            cli_usage_error("unknown option %s", argv[optind - 1]);
        }
        cli_usage_error("unknown option -%c", optopt);
    }
    return option;
}

int64_t cli_integer(const char *name, const char *text, int64_t low, int64_t high) {
    char *end = nullptr;
    errno = 0;
    int64_t value = strtoll(text, &end, 10);
    if (errno || end == text || *end || value < low || value > high) {
        cli_usage_error("%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'", name,
                        low, high, text);
    }
    return value;
}

double cli_number(const char *name, const char *text, double low, double high) {
    char *end = nullptr;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= low && value <= high)) {
        cli_usage_error("%s takes a number from %g to %g, not '%s'", name, low, high, text);
    }
    return value;
}

int cli_choice(const char *name, const char *text, const char *choices) {
    const char *choice = choices;
    for (int index = 0; *choice; index++) {
        size_t length = strcspn(choice, "|");
        if (strlen(text) == length && strncasecmp(text, choice, length) == 0) {
            return index;
        }
        choice += length + (choice[length] == '|');
    }
    cli_usage_error("%s takes %s, not '%s'", name, choices, text);
}

int cli_jobs(const char *text) {
    if (text) {
        return (int)cli_integer("-j", text, 1, MAX_JOBS);
    }
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? cr_max(CPU_COUNT(&cores), 1) : 1;
}
