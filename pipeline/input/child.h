// Runs a program on a file and reads what it writes, with no shell and no temporary file.
#ifndef PIPELINE_INPUT_CHILD_H
#define PIPELINE_INPUT_CHILD_H

#include "base/error.h"

#include <stddef.h>
#include <sys/types.h>
#include <time.h>

typedef struct {
    pid_t process;
    int output, messages; // its stdout and stderr
    time_t deadline;
    bool timed_out;
} cr_child;

// `arguments` ends with nullptr, and its first is found on PATH. The program sees `input` as
// /dev/stdin. Returns 0 or an errno.
int cr_child_start(cr_child *child, const char *const *arguments, int input, int seconds);
// Reads until `wanted` bytes, the end or the deadline, and returns their number.
size_t cr_child_read(cr_child *child, void *buffer, size_t wanted);
// Stops the program if it still runs, and gives the start of what it wrote to stderr.
void cr_child_finish(cr_child *child, char *messages, size_t capacity);

#endif
