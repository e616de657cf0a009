// Any text gives either a grammar that can be composed, or a message.
// Sources: base/arena.c base/error.c fst/*.c fst/openfst.cc
#include "fst/compose.h"
#include "fst/grammar.h"
#include "fst/openfst.h"
#include "fst/paths.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static cr_arena arena;
    static const char *const LINES[] = {"02139", "02139-4307", "a b"};
    char *text = memcpy(CR_ZEROS(&arena, char, size + 1), bytes, size);
    cr_error error = {{0}};
    fst_graph parsed, grammar;
    if (fst_parse_text(text, &parsed, &arena, &error) &&
        fst_optimize(&parsed, &grammar, &arena, &error)) {
        fst_graph lines = fst_from_strings(LINES, 3, &arena);
        fst_graph paths = fst_compose(&lines, &grammar, 20, &arena);
        fst_sequence best[4];
        fst_best_outputs(&paths, 4, best, &arena);
    } else if (!error.message[0]) {
        __builtin_trap();
    }
    cr_arena_reset(&arena);
    return 0;
}
