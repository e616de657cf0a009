#include "pipeline/cli/keys.h"

#include "base/random.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

uint64_t cli_key_add(uint64_t key, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        key = cr_random_bits(&(cr_random){key ^ ((const uint8_t *)bytes)[i]});
    }
    return key;
}

uint64_t cli_key_add_text(uint64_t key, const char *text) {
    return cli_key_add(key, text, strlen(text) + 1);
}

uint64_t cli_key_add_file(uint64_t key, const char *path) {
    struct stat status;
    if (!path || stat(path, &status) != 0) {
        return key;
    }
    int64_t stamp[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    return cli_key_add(key, stamp, sizeof stamp);
}

// The line's amount field is left out: a bank prints it between one presentment and the next.
uint64_t cli_key_of_check(const checkread_item *item) {
    if (!item->amount_count || !item->micr.serial[0]) {
        return 0;
    }
    const char *line = item->fields[CHECKREAD_MICR].text;
    uint64_t key = cli_key_add(0, &item->amounts[0].cents, sizeof item->amounts[0].cents);
    return cli_key_add(key, line, strcspn(line, "A"));
}

static int compare(const void *one, const void *other) {
    uint64_t a = *(const uint64_t *)one;
    uint64_t b = *(const uint64_t *)other;
    return (a > b) - (a < b);
}

void *cli_map_find(const cli_map *map, uint64_t key) {
    void **node = tfind(&key, &map->root, compare);
    return node ? *node : nullptr;
}

void *cli_map_add(cli_map *map, uint64_t key, size_t record_bytes) {
    uint64_t *record = cli_map_find(map, key);
    if (record) {
        return record;
    }
    record = calloc(1, record_bytes);
    if (!record) {
        return nullptr;
    }
    *record = key;
    if (!tsearch(record, &map->root, compare)) {
        free(record);
        return nullptr;
    }
    return record;
}

void cli_map_free(cli_map *map) {
    tdestroy(map->root, free);
    map->root = nullptr;
}
