#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { GUARD_BYTES = 64 };
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes) ((void)0)
enum { GUARD_BYTES = 0 };
#endif

enum { ALIGNMENT = 64, BLOCK_BYTES = 8 << 20 };

struct cr_arena_block {
    cr_arena_block *next;
    size_t capacity;
    alignas(ALIGNMENT) unsigned char bytes[];
};

[[noreturn]] static void give_up(const cr_arena *arena) {
    if (arena->exhausted) {
        longjmp(*arena->exhausted, 1);
    }
    abort();
}

// Moves to the next block, replacing one that is too small so that the chain does not pile up.
static void advance(cr_arena *arena, size_t bytes) {
    cr_arena_block **link = arena->current ? &arena->current->next : &arena->first;
    if (!*link || (*link)->capacity < bytes) {
        size_t capacity = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
        cr_arena_block *block = aligned_alloc(ALIGNMENT, sizeof *block + capacity);
        if (!block) {
            give_up(arena);
        }
        block->next = *link ? (*link)->next : nullptr;
        block->capacity = capacity;
        ASAN_POISON_MEMORY_REGION(block->bytes, capacity);
        free(*link);
        *link = block;
    }
    arena->current = *link;
    arena->used = 0;
}

void *cr_arena_take(cr_arena *arena, size_t bytes) {
    size_t room = (bytes + GUARD_BYTES + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->current || arena->current->capacity - arena->used < room) {
        advance(arena, room);
    }
    unsigned char *start = arena->current->bytes + arena->used;
    arena->used += room;
    ASAN_POISON_MEMORY_REGION(start, room);
    ASAN_UNPOISON_MEMORY_REGION(start, bytes);
    return start;
}

void *cr_arena_zeros(cr_arena *arena, size_t bytes) {
    return memset(cr_arena_take(arena, bytes), 0, bytes);
}

void *cr_arena_grow(cr_arena *arena, void *items, int count, int *capacity, size_t item_bytes) {
    if (count < *capacity) {
        return items;
    }
    *capacity = 2 * count + 64;
    void *larger = cr_arena_take(arena, (size_t)*capacity * item_bytes);
    return count ? memcpy(larger, items, (size_t)count * item_bytes) : larger;
}

cr_arena *cr_arena_scratch(cr_arena *arena) {
    arena->scratch = arena->scratch ? arena->scratch : calloc(1, sizeof *arena);
    if (!arena->scratch) {
        give_up(arena);
    }
    arena->scratch->exhausted = arena->exhausted;
    cr_arena_reset(arena->scratch);
    return arena->scratch;
}

cr_arena_mark cr_arena_here(const cr_arena *arena) {
    return (cr_arena_mark){arena->current, arena->used};
}

void cr_arena_rewind(cr_arena *arena, cr_arena_mark mark) {
    arena->current = mark.block;
    arena->used = mark.used;
}

void cr_arena_reset(cr_arena *arena) {
    cr_arena_rewind(arena, (cr_arena_mark){});
}

void cr_arena_free(cr_arena *arena) {
    if (arena->scratch) {
        cr_arena_free(arena->scratch);
        free(arena->scratch);
        arena->scratch = nullptr;
    }
    while (arena->first) {
        cr_arena_block *next = arena->first->next;
        free(arena->first);
        arena->first = next;
    }
    cr_arena_reset(arena);
}
