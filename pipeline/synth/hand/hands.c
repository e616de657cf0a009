#include "base/arena.h"
#include "base/error.h"
#include "pipeline/synth/hand/glyphs.h"
#include "pipeline/synth/hand/hand.h"
#include "pipeline/synth/hand/sources.h"
#include "pipeline/synth/synth.h"

#include <stdlib.h>

synth_hands *synth_hands_open(const synth_sources *sources, cr_error *error) {
    synth_hands *hands = calloc(1, sizeof *hands);
    if (!hands) {
        cr_fail(error, "out of memory");
        return nullptr;
    }
    hand_add_models(&hands->print, hand_figure_models, &hands->arena);
    hand_add_models(&hands->print, hand_print_models, &hands->arena);
    hand_add_models(&hands->cursive, hand_cursive_models, &hands->arena);
    hands->cursive.style = HAND_CURSIVE;
    cr_arena scratch = {};
    bool opened = !sources->data || (hand_add_scans(hands, sources, &scratch, error) &&
                                     hand_add_stroke_fonts(hands, sources, &scratch, error) &&
                                     hand_add_outline_fonts(hands, sources, &scratch, error));
    cr_arena_free(&scratch);
    if (!opened) {
        synth_hands_free(hands);
        return nullptr;
    }
    return hands;
}

void synth_hands_free(synth_hands *hands) {
    if (hands) {
        cr_arena_free(&hands->arena);
        free(hands);
    }
}
