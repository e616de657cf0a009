#include "pipeline/input/walk.h"

#include "base/common.h"
#include "pipeline/input/format.h"
#include "pipeline/input/store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A file with such a name and other content is a damaged scan, and not something to pass over.
static const char *const SCAN_ENDINGS[] = {".tif", ".tiff", ".png",   ".jpg", ".jpeg", ".pdf",
                                           ".x9",  ".x937", ".x937i", ".icl", ".heic"};

typedef struct {
    dev_t device;
    ino_t inode;
} folder_identity;

typedef struct {
    cr_walk_visit *visit;
    void *context;
    void *entered; // a search tree of folder_identity
} walker;

static int compare_folders(const void *left, const void *right) {
    const folder_identity *a = left;
    const folder_identity *b = right;
    if (a->device != b->device) {
        return a->device < b->device ? -1 : 1;
    }
    return (a->inode > b->inode) - (a->inode < b->inode);
}

// Returns 0 the first time, then EEXIST; or ENOMEM.
static int enter(walker *self, const struct stat *status) {
    folder_identity *identity = malloc(sizeof *identity);
    if (!identity) {
        return ENOMEM;
    }
    *identity = (folder_identity){status->st_dev, status->st_ino};
    folder_identity *const *found = tsearch(identity, &self->entered, compare_folders);
    if (found && *found == identity) {
        return 0; // NOLINT(clang-analyzer-unix.Malloc): the tree has it
    }
    free(identity);
    return found ? EEXIST : ENOMEM;
}

static bool is_named_as_scan(const char *name) {
    const char *ending = strrchr(name, '.');
    // macOS leaves a "._" file of metadata beside each file on a foreign disk.
    for (int i = 0; ending && strncmp(name, "._", 2) != 0 && i < CR_COUNT(SCAN_ENDINGS); i++) {
        if (strcasecmp(ending, SCAN_ENDINGS[i]) == 0) {
            return true;
        }
    }
    return false;
}

// A file that cannot be read may be one.
static bool may_hold_scans(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return true;
    }
    uint8_t head[CR_FORMAT_HEAD_BYTES];
    ssize_t size = cr_read_fully(descriptor, head, sizeof head);
    close(descriptor);
    return size < 0 || cr_format_of(head, (size_t)size, nullptr) != CR_FORMAT_OTHER;
}

static bool report(const walker *self, const char *path, int number) {
    cr_error problem;
    cr_fail_errno(&problem, "cannot list the folder", number);
    return self->visit(self->context, path, &problem);
}

static bool walk_folder(walker *self, const char *path, const struct stat *status);

static bool walk_member(walker *self, const char *folder, const char *name) {
    char *path = nullptr;
    if (asprintf(&path, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name) < 0) {
        return report(self, folder, ENOMEM);
    }
    struct stat status;
    bool go_on = true;
    if (stat(path, &status) != 0) {
        bool leads_nowhere = errno == ENOENT || errno == ELOOP;
        if (!leads_nowhere || is_named_as_scan(name)) {
            go_on = self->visit(self->context, path, nullptr);
        }
    } else if (S_ISDIR(status.st_mode)) {
        go_on = walk_folder(self, path, &status);
    } else if (S_ISREG(status.st_mode) && (is_named_as_scan(name) || may_hold_scans(path))) {
        go_on = self->visit(self->context, path, nullptr);
    }
    free(path);
    return go_on;
}

static int is_member(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

// Not alphasort, whose order depends on the locale.
static int compare_names(const struct dirent **left, const struct dirent **right) {
    return strcmp((*left)->d_name, (*right)->d_name);
}

static bool walk_folder(walker *self, const char *path, const struct stat *status) {
    int failure = enter(self, status);
    if (failure) {
        return failure == EEXIST || report(self, path, failure);
    }
    struct dirent **members = nullptr;
    int count = scandir(path, &members, is_member, compare_names);
    if (count < 0) {
        return report(self, path, errno);
    }
    bool go_on = true;
    for (int i = 0; i < count; i++) {
        go_on = go_on && walk_member(self, path, members[i]->d_name);
        free(members[i]);
    }
    free(members);
    return go_on;
}

bool cr_walk(const char *path, cr_walk_visit *visit, void *context) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        return visit(context, path, nullptr);
    }
    walker self = {.visit = visit, .context = context};
    bool finished = walk_folder(&self, path, &status);
    tdestroy(self.entered, free);
    return finished;
}
