// The subcommands. Each takes the arguments from its own name on, and returns the exit status.
#ifndef PIPELINE_CLI_COMMANDS_H
#define PIPELINE_CLI_COMMANDS_H

enum { CLI_OK = 0, CLI_FAILED = 1, CLI_USAGE = 2 };

int cli_read(int argc, char **argv);
int cli_train(int argc, char **argv);
int cli_eval(int argc, char **argv);
int cli_explain(int argc, char **argv);
int cli_synth(int argc, char **argv);

#endif
