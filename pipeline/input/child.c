#include "pipeline/input/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static time_t now(void) {
    struct timespec moment;
    clock_gettime(CLOCK_MONOTONIC, &moment);
    return moment.tv_sec;
}

static int spawn(pid_t *process, const char *const *arguments, const int streams[3]) {
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure) {
        return failure;
    }
    for (int i = 0; i < 3 && !failure; i++) {
        failure = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    }
    char *const *unchanged = nullptr; // exec's type predates const
    memcpy(&unchanged, &arguments, sizeof unchanged);
    if (!failure) {
        failure = posix_spawnp(process, arguments[0], &actions, nullptr, unchanged, environ);
    }
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

int cr_child_start(cr_child *child, const char *const *arguments, int input, int seconds) {
    int output[2];
    int messages[2];
    if (pipe2(output, O_CLOEXEC) != 0) {
        return errno;
    }
    // Never blocking, so that a talkative program loses messages and does not hang.
    if (pipe2(messages, O_CLOEXEC | O_NONBLOCK) != 0) {
        int failure = errno;
        close(output[0]);
        close(output[1]);
        return failure;
    }
    *child = (cr_child){.output = output[0], .messages = messages[0], .deadline = now() + seconds};
    int failure = spawn(&child->process, arguments, (const int[]){input, output[1], messages[1]});
    close(output[1]);
    close(messages[1]);
    if (failure) {
        close(output[0]);
        close(messages[0]);
    }
    return failure;
}

size_t cr_child_read(cr_child *child, void *buffer, size_t wanted) {
    size_t done = 0;
    while (done < wanted) {
        struct pollfd waiting = {.fd = child->output, .events = POLLIN};
        int seconds_left = (int)(child->deadline - now());
        if (seconds_left <= 0 || TEMP_FAILURE_RETRY(poll(&waiting, 1, 1000 * seconds_left)) == 0) {
            child->timed_out = true;
            break;
        }
        ssize_t got = TEMP_FAILURE_RETRY(read(child->output, (char *)buffer + done, wanted - done));
        if (got <= 0) {
            break;
        }
        done += (size_t)got;
    }
    return done;
}

void cr_child_finish(cr_child *child, char *messages, size_t capacity) {
    // If the host program reaps children itself, the number may be another process's by now.
    if (waitpid(child->process, nullptr, WNOHANG) == 0) {
        kill(child->process, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(child->process, nullptr, 0));
    }
    ssize_t got = read(child->messages, messages, capacity - 1);
    messages[got > 0 ? got : 0] = '\0';
    close(child->output);
    close(child->messages);
}
