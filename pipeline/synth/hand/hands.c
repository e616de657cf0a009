#include "base/arena.h"
#include "base/error.h"
#include "pipeline/synth/hand/glyphs.h"
#include "pipeline/synth/hand/hand.h"
#include "pipeline/synth/synth.h"

#include <stdlib.h>

synth_hands *synth_hands_open(const synth_sources *sources, cr_error *error) {
    synth_hands *hands = calloc(1, sizeof *hands);
    if (!hands) {
        cr_fail(error, "out of memory");
        return NULL;
    }
    (void)sources;
    hand_add_models(&hands->print, hand_figure_models, &hands->arena);
    hand_add_models(&hands->print, hand_print_models, &hands->arena);
    hand_add_models(&hands->cursive, hand_cursive_models, &hands->arena);
    hands->cursive.style = HAND_CURSIVE;
    return hands;
}

void synth_hands_free(synth_hands *hands) {
    if (hands) {
        cr_arena_free(&hands->arena);
        free(hands);
    }
}
