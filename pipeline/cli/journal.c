#include "pipeline/cli/journal.h"

#include "pipeline/cli/keys.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct {
    cli_checkpoint checkpoint;
    uint64_t seal;
} sealed_checkpoint;

static uint64_t seal_of(const cli_checkpoint *checkpoint) {
    return cli_key_add(0, checkpoint, sizeof *checkpoint);
}

char *cli_journal_path(const char *output) {
    char *real = realpath(output, nullptr);
    char *path = nullptr;
    if (real && asprintf(&path, "%s.resume", real) < 0) {
        path = nullptr;
    }
    free(real);
    return path;
}

bool cli_journal_next(const cli_sink *journal, cli_extent *extent, cli_checkpoint *checkpoint) {
    sealed_checkpoint sealed;
    if (pread(journal->descriptor, &sealed, sizeof sealed, (off_t)extent->size) != sizeof sealed ||
        sealed.seal != seal_of(&sealed.checkpoint)) {
        return false;
    }
    *checkpoint = sealed.checkpoint;
    extent->size += sizeof sealed;
    return true;
}

bool cli_journal_append(cli_sink *journal, const cli_checkpoint *checkpoint, cr_error *error) {
    if (journal->pending) {
        sealed_checkpoint sealed = {*checkpoint, seal_of(checkpoint)};
        fwrite(&sealed, sizeof sealed, 1, journal->pending);
    }
    return cli_sink_flush(journal, error);
}
