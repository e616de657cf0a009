// Working memory for one thread: taken piece by piece, given back all at once, and kept for the
// next item, so that a warm arena never calls malloc.
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <setjmp.h>
#include <stddef.h>

typedef struct cr_arena_block cr_arena_block;

// All zeros is an empty arena. Allocation never returns nullptr: when memory runs out it jumps to
// `exhausted`, which library entry points set, or aborts if there is none.
typedef struct cr_arena {
    cr_arena_block *first, *current;
    size_t used;
    jmp_buf *exhausted;
    struct cr_arena *scratch;
} cr_arena;

typedef struct {
    cr_arena_block *block;
    size_t used;
} cr_arena_mark;

// Aligned to 64 bytes, and not cleared.
[[gnu::malloc, gnu::returns_nonnull]] void *cr_arena_take(cr_arena *arena, size_t bytes);
[[gnu::malloc, gnu::returns_nonnull]] void *cr_arena_zeros(cr_arena *arena, size_t bytes);

#define CR_TAKE(arena, type, count) ((type *)cr_arena_take(arena, sizeof(type) * (size_t)(count)))
#define CR_ZEROS(arena, type, count) ((type *)cr_arena_zeros(arena, sizeof(type) * (size_t)(count)))

// Returns an array with room for `count` + 1 items: `items` itself, or a larger copy.
void *cr_arena_grow(cr_arena *arena, void *items, int count, int *capacity, size_t item_bytes);

// An empty second arena that is freed with this one, for a function whose working memory is far
// larger than its result. The next call empties it again.
cr_arena *cr_arena_scratch(cr_arena *arena);

cr_arena_mark cr_arena_here(const cr_arena *arena);
// Gives back everything taken since `mark`.
void cr_arena_rewind(cr_arena *arena, cr_arena_mark mark);
void cr_arena_reset(cr_arena *arena);
void cr_arena_free(cr_arena *arena);

#endif
