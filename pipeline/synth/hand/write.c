// From a draft to ink: slants the line, lets its baseline wander, fits it to the room, and moves
// the label's spans and frame along with the strokes.
#include "base/arena.h"
#include "base/common.h"
#include "base/random.h"
#include "pipeline/image/image.h"
#include "pipeline/synth/hand/draft.h"
#include "pipeline/synth/hand/glyphs.h"
#include "pipeline/synth/hand/hand.h"
#include "pipeline/synth/hand/pen.h"
#include "pipeline/synth/ink.h"
#include "pipeline/synth/synth.h"

#include <math.h>
#include <string.h>

enum { MIN_COVER_PIXELS = 8 };

constexpr float NARROWEST = 0.7F; // past this a line is made smaller instead
constexpr float MIN_SPAN_SIZES = 0.04F;
constexpr float MIN_RULE_SIZES = 0.5F;
constexpr float FREE_RULE_SIZES = 4;    // where the width has no limit
constexpr float MAX_CLIMB_SIZES = 0.3F; // from one end of a line to the other

// Where neighbours overlap, they part midway; a space is whatever lies between its neighbours.
static void settle_spans(synth_line *line, int length) {
    for (int i = 0, before = -1; i < length; i++) {
        if (line->text[i] == ' ') {
            continue;
        }
        if (before >= 0) {
            float room = i - before > 1 ? MIN_SPAN_SIZES : 0;
            if (line->left[i] < line->right[before] + room) {
                float border = (line->left[i] + line->right[before] - room) / 2;
                line->right[before] = cr_maxf(border, line->left[before] + MIN_SPAN_SIZES);
                line->left[i] = line->right[before] + room;
            }
            if (room > 0) {
                line->left[i - 1] = line->right[before];
                line->right[i - 1] = line->left[i];
            }
        }
        line->right[i] = cr_maxf(line->right[i], line->left[i] + MIN_SPAN_SIZES);
        before = i;
    }
}

// Returns the slope that the line was given. Nothing moves sideways at the level `middle`.
static float slant_and_wander(hand_draft *draft, float middle, float centre, bool in_comb) {
    const synth_writer *writer = draft->writer;
    float slope = draft->climb + cr_minf(0.05F, MAX_CLIMB_SIZES / (draft->x + 1)) *
                                     hand_slip(draft, in_comb ? 0 : 0.6F);
    float slant = writer->slant * (in_comb ? 0.6F : 1) + hand_slip(draft, 0.04F);
    float wander = hand_slip(draft, 0.05F);
    float pace = cr_uniform(draft->random, 0.4F, 1.2F);
    float phase = cr_uniform(draft->random, 0, 2 * (float)M_PI);
    for (int i = 0; i < draft->body.count; i++) {
        hand_point *point = &draft->body.points[i];
        float wave = sinf(phase + pace * point->x);
        float y = point->y + slope * (point->x - centre) + wander * wave;
        point->x += slant * (point->y - middle);
        point->y = y;
    }
    return slope;
}

static float inked_height(const hand_draft *draft) {
    return draft->measured ? draft->height_sum / (float)draft->measured : 1 + 2 * draft->radius;
}

void hand_finish(hand_draft *draft, const synth_request *request, synth_ink *ink) {
    hand_path *path = &draft->body;
    for (int i = 0; i < draft->extras.count; i++) {
        hand_path_add(path, draft->extras.points[i], draft->arena);
    }
    synth_line *line = &draft->line;
    int length = draft->length;
    settle_spans(line, length);
    float height = inked_height(draft);
    float middle = draft->measured ? draft->middle_sum / (float)draft->measured : HAND_X_HEIGHT;
    float centre = length ? (line->left[0] + line->right[length - 1]) / 2 : draft->x / 2;
    float slope = slant_and_wander(draft, middle, centre, request->pitch > 0);

    hand_box box = hand_bounds(path->points, path->count);
    float margin = 0.08F; // a spline swings out past its points
    for (int i = 0; i < path->count; i++) {
        margin = cr_maxf(margin, 0.08F + 1.3F * path->points[i].radius);
    }
    if (length) {
        box.left = cr_minf(box.left, line->left[0]);
        box.right = cr_maxf(box.right, line->right[length - 1]);
    }
    float width = box.right - box.left + 2 * margin;
    float up = request->size / height; // pixels for each unit
    float across = request->pitch > 0 ? request->size : up;
    if (request->max_width > 0 && request->pitch == 0) {
        across = cr_minf(across, cr_maxf(floorf(request->max_width), 1) / width);
        up = cr_minf(up, across / NARROWEST);
    }
    float left = box.left - margin;
    float top = box.top + margin;
    for (int i = 0; i < path->count; i++) {
        hand_point *point = &path->points[i];
        point->x = (point->x - left) * across;
        point->y = (top - point->y) * up;
        point->radius *= sqrtf(up * across);
    }
    int columns = (int)ceilf(width * across - 0.01F);
    ink->cover = cr_image_new(draft->arena, cr_max(columns, MIN_COVER_PIXELS),
                              1 + (int)((top - box.bottom + margin) * up), 0);
    hand_pen_draw(&draft->writer->pen, path, up, draft->random, &ink->cover);

    for (int i = 0; i < length; i++) {
        line->left[i] = (line->left[i] - left) * across;
        line->right[i] = (line->right[i] - left) * across;
    }
    line->frame = (cr_frame){
        .left = length ? line->left[0] : margin * across,
        .right = length ? line->right[length - 1] : (width - margin) * across,
        .middle = (top - middle) * up,
        .size = height * up,
        .slope = -slope * up / across,
    };
    ink->line = *line;
}

// The room that each rule of the text has, found by writing the text without them.
static float rule_length(const hand_draft *blank, const synth_request *request) {
    int rules = 0;
    for (const char *at = request->text; *at; at++) {
        rules += *at == '_';
    }
    if (rules == 0 || request->max_width <= 0) {
        return FREE_RULE_SIZES;
    }
    cr_random same = *blank->random;
    cr_arena_mark mark = cr_arena_here(blank->arena);
    hand_draft trial = *blank;
    trial.random = &same;
    hand_lay_out(&trial, request->text, request->pitch / request->size, 0);
    cr_arena_rewind(blank->arena, mark);
    float room = request->max_width / request->size * inked_height(&trial) - trial.x - 0.5F;
    return cr_maxf(room / (float)rules, MIN_RULE_SIZES);
}

void synth_write(const synth_hands *hands, const synth_writer *writer, const synth_request *request,
                 cr_random *random, cr_arena *arena, synth_ink *ink) {
    hand_draft draft = hand_draft_new(hands, writer, random, arena);
    hand_lay_out(&draft, request->text, request->pitch / request->size,
                 rule_length(&draft, request));
    hand_finish(&draft, request, ink);
}
