// Options and messages, the same for every subcommand. Wrong usage prints its cause and ends the
// program with CLI_USAGE.
#ifndef PIPELINE_CLI_ARGUMENTS_H
#define PIPELINE_CLI_ARGUMENTS_H

#include <getopt.h>
#include <stdint.h>

// Returns the next option's `val`, with its argument in `optarg`, or -1 when only operands are
// left, from argv[optind] on. Answers -h and --help with `help`, so `options` leaves them out.
// An option whose `val` is 'j' or 'o' is also -j or -o, and 'h' is taken.
int cli_next_option(int argc, char **argv, const struct option *options, const char *help);

// Each checks `text`, the argument of the option `name` (as in "--seed"). Bounds are inclusive.
int64_t cli_integer(const char *name, const char *text, int64_t low, int64_t high);
double cli_number(const char *name, const char *text, double low, double high);
// The index of `text` in `choices`, which are written as in "text|json|csv".
int cli_choice(const char *name, const char *text, const char *choices);
// The argument of -j; nullptr gives the cores that this process may use.
int cli_jobs(const char *text);

[[gnu::format(printf, 1, 2)]] [[noreturn]] void cli_usage_error(const char *format, ...);
// Prints "checkread: " and the message as a line on stderr, and returns CLI_FAILED.
[[gnu::format(printf, 1, 2)]] int cli_fail(const char *format, ...);

#endif
