// 64-bit keys for files and checks, and a map from them.
#ifndef PIPELINE_CLI_KEYS_H
#define PIPELINE_CLI_KEYS_H

#include "pipeline/checkread.h"

// Folds bytes into `key`, which starts as 0.
uint64_t cli_key_add(uint64_t key, const void *bytes, size_t size);
uint64_t cli_key_add_text(uint64_t key, const char *text);
// Folds in the file's size and time of change; nothing if `path` is nullptr or missing.
uint64_t cli_key_add_file(uint64_t key, const char *path);

// Equal for the same check twice: the same MICR line with a serial number, and the same amount.
// 0 for an item that has not all of these.
uint64_t cli_key_of_check(const checkread_item *item);

// All zeros is an empty map. A record is a struct whose first member is its uint64_t key.
typedef struct {
    void *root;
} cli_map;

void *cli_map_find(const cli_map *map, uint64_t key);
// The record for `key`, new and zeroed if need be. nullptr if memory runs out.
void *cli_map_add(cli_map *map, uint64_t key, size_t record_bytes);
void cli_map_free(cli_map *map);

#endif
