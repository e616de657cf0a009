#include "pipeline/cli/progress.h"

#include <inttypes.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { BAR_COLUMNS = 24, LINE_BYTES = 160 };
constexpr double REDRAW_SECONDS = 0.1;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int write_bar(char line[LINE_BYTES], const cli_progress *progress, int64_t files) {
    int64_t total = progress->total_files;
    if (total < 2 || files > total || files <= progress->first_files) {
        return 0;
    }
    int filled = (int)(files * BAR_COLUMNS / total);
    int left = (int)((progress->drawn - progress->started) * (double)(total - files) /
                     (double)(files - progress->first_files));
    return snprintf(line, LINE_BYTES, "[%-*.*s] %3d%%  %d:%02d left  ", BAR_COLUMNS, filled,
                    "########################", (int)(files * 100 / total), left / 60, left % 60);
}

void cli_progress_show(cli_progress *progress, int64_t files, const cr_summary *summary) {
    if (!progress->enabled) {
        return;
    }
    double now = seconds_now();
    if (progress->started == 0) {
        progress->started = progress->drawn = now;
        progress->first_files = files;
    }
    if (now - progress->drawn < REDRAW_SECONDS) {
        return;
    }
    progress->drawn = now;
    char line[LINE_BYTES];
    int length = write_bar(line, progress, files);
    snprintf(line + length, sizeof line - (size_t)length,
             "%" PRId64 " items, %" PRId64 " to review", summary->items,
             summary->by_decision[CHECKREAD_REVIEW]);
    struct winsize window = {};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : LINE_BYTES, line);
    progress->visible = true;
}

void cli_progress_clear(cli_progress *progress) {
    if (progress->visible) {
        fputs("\r\033[K", stderr);
        progress->visible = false;
    }
}
