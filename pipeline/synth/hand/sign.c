// A signature is a name in a hurried, joined-up hand with large capitals. The less legible it is,
// the sooner each word gives way to humps and loops, and a flourish may follow.
#include "base/arena.h"
#include "base/common.h"
#include "base/random.h"
#include "pipeline/synth/hand/draft.h"
#include "pipeline/synth/hand/glyphs.h"
#include "pipeline/synth/hand/hand.h"
#include "pipeline/synth/ink.h"

#include <string.h>

static void put_scrawl(hand_draft *draft, int humps) {
    cr_random *random = draft->random;
    float height = draft->writer->x_height;
    float x = draft->x;
    hand_mark(draft, x - 0.1F, 0.1F, true);
    for (int i = 0; i < humps; i++) {
        float step = cr_uniform(random, 0.15F, 0.45F);
        if (cr_chance(random, 0.3F)) {
            float reach = cr_chance(random, 0.65F) ? cr_uniform(random, 0.8F, 1.4F) : -0.7F;
            hand_mark(draft, x + 1.2F * step, 0.6F * reach, false);
            hand_mark(draft, x + 0.8F * step, reach, false);
            hand_mark(draft, x + 0.4F * step, 0.5F * reach, false);
        } else {
            hand_mark(draft, x + step / 2, height * cr_uniform(random, 0.5F, 1.2F), false);
        }
        x += step;
        hand_mark(draft, x, cr_uniform(random, -0.05F, 0.1F), false);
        height *= 0.88F;
    }
    draft->x = x + cr_uniform(random, 0.1F, 1);
    hand_mark(draft, draft->x, cr_uniform(random, 0, 0.4F), false);
}

static void put_flourish(hand_draft *draft) {
    cr_random *random = draft->random;
    float end = draft->x;
    float kind = cr_uniform(random, 0, 1);
    if (kind < 0.3F) { // back under the name, and perhaps out again
        hand_mark(draft, end - 0.2F, 0.2F, true);
        hand_mark(draft, end + 0.2F, 0, false);
        hand_mark(draft, end / 2, cr_uniform(random, -0.4F, 0.2F), false);
        hand_mark(draft, cr_uniform(random, -0.3F, 0.3F * end), cr_uniform(random, -0.6F, -0.1F),
                  false);
        if (kind < 0.15F) {
            hand_mark(draft, end * cr_uniform(random, 0.7F, 1.2F), cr_uniform(random, -0.5F, 0),
                      false);
        }
    } else if (kind < 0.45F) { // a ring round the start
        float reach = end * cr_uniform(random, 0.3F, 0.9F);
        hand_mark(draft, reach, 0.7F, true);
        hand_mark(draft, reach / 2, cr_uniform(random, 1, 1.5F), false);
        hand_mark(draft, -0.4F, cr_uniform(random, 0.2F, 0.7F), false);
        hand_mark(draft, reach / 3, cr_uniform(random, -0.6F, -0.2F), false);
        hand_mark(draft, end, cr_uniform(random, -0.1F, 0.5F), false);
    } else if (kind < 0.6F) {
        hand_mark(draft, 0, cr_uniform(random, -0.6F, -0.2F), true);
        hand_mark(draft, end + 0.3F, cr_uniform(random, -0.2F, 0.1F), false);
    }
}

void synth_sign(const synth_hands *hands, const synth_writer *writer, const synth_request *request,
                cr_random *random, cr_arena *arena, synth_ink *ink) {
    synth_writer signer = *writer;
    if (!signer.typeset) {
        if (signer.letters->style == HAND_PRINT && cr_chance(random, 0.85F)) {
            signer.letters = signer.capitals = &hands->cursive;
        }
        signer.sloppiness = cr_uniform(random, 0.7F, 1.8F);
        signer.slant += cr_uniform(random, 0, 0.25F);
        signer.x_height *= cr_uniform(random, 0.65F, 1);
    }
    int legible =
        signer.typeset || cr_chance(random, 0.4F) ? SYNTH_MAX_TEXT : 1 + cr_below(random, 4);
    hand_draft draft = hand_draft_new(hands, &signer, random, arena);
    float extent = signer.typeset ? 1 : cr_uniform(random, 0, 1);
    size_t length = extent < 0.12F   ? 0
                    : extent < 0.35F ? strcspn(request->text, " ")
                                     : strlen(request->text);
    int position = 0;
    for (const char *at = request->text; at < request->text + length; at++) {
        if (!hand_is_letter(*at)) {
            hand_lift_pen(&draft);
            draft.x += cr_uniform(random, 0, 0.4F);
            position = 0;
        } else if (position++ < legible) {
            hand_slot slot = {
                .scale = 1, .flatten = 1, .gap = signer.letter_gap / 2, .joining = 0.9F};
            slot.scale += position == 1 && !signer.typeset ? cr_uniform(random, 0, 0.5F) : 0;
            slot.base = (1 - slot.scale) / 3;
            hand_put_glyph(&draft, *at, slot);
        } else if (position == legible + 1) {
            put_scrawl(&draft, 2 + cr_below(random, 6));
        }
    }
    hand_lift_pen(&draft);
    if (draft.body.count == 0) {
        put_scrawl(&draft, 3 + cr_below(random, 7));
    }
    put_flourish(&draft);
    draft.climb = cr_chance(random, 0.35F) ? cr_uniform(random, 0, 1.5F) / (draft.x + 2) : 0;
    synth_request free_hand = {.size = request->size, .max_width = request->max_width};
    hand_finish(&draft, &free_hand, ink);
}
