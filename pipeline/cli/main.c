// Picks the subcommand; without one, the arguments are checks to read.
#include "base/common.h"
#include "pipeline/cli/arguments.h"
#include "pipeline/cli/commands.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
} COMMANDS[] = {
    {"train", cli_train}, {"eval", cli_eval}, {"explain", cli_explain}, {"synth", cli_synth}};

static int run(int argc, char **argv) {
    for (int i = 0; argc > 1 && i < CR_COUNT(COMMANDS); i++) {
        if (strcmp(argv[1], COMMANDS[i].name) == 0) {
            return COMMANDS[i].run(argc - 1, argv + 1);
        }
    }
    return cli_read(argc, argv);
}

int main(int argc, char **argv) {
    // A closed pipe or a file size limit becomes a failed write, which gets a message.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    int status = run(argc, argv);
    errno = EIO;
    if (status == CLI_OK && (fflush(stdout) != 0 || ferror(stdout))) {
        return cli_fail("cannot write to standard output: %s", strerror(errno));
    }
    return status;
}
