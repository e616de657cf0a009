// A stroke is a cubic spline whose tangents bisect the angles between its points. It is inked as a
// chain of short round-ended segments, whose width and shade follow the pressure on the pen: it
// drifts, is higher on the way down, and falls as the pen lifts.
#include "pipeline/synth/hand/pen.h"

#include "base/common.h"
#include "base/random.h"
#include "pipeline/image/image.h"
#include "pipeline/synth/hand/glyphs.h"
#include "pipeline/synth/hand/hand.h"

#include <math.h>
#include <stdint.h>

enum { LANES = 8 }; // pixels of a row that are inked at once

constexpr float STEP_PIXELS = 2.8F;
constexpr float MIN_RADIUS_PIXELS = 0.62F;
constexpr float TAPER_SIZES = 0.3F;
constexpr float DRIFT_SIZES = 0.6F; // the length over which pressure changes

synth_pen hand_pen_pick(cr_random *random) {
    synth_pen pen = {.shade = 1};
    float kind = cr_uniform(random, 0, 1);
    if (kind < 0.62F) { // ballpoint
        pen.width = cr_log_uniform(random, 0.045F, 0.1F);
        pen.shade = cr_uniform(random, 0.75F, 1);
        pen.pressure = cr_uniform(random, 0.1F, 0.4F);
        pen.taper = cr_uniform(random, 0.2F, 0.7F);
        pen.skips = cr_chance(random, 0.2F) ? cr_uniform(random, 0.05F, 0.4F) : 0;
    } else { // gel or fountain pen, and felt tip
        pen.width =
            kind < 0.92F ? cr_uniform(random, 0.06F, 0.12F) : cr_uniform(random, 0.11F, 0.15F);
        pen.pressure = cr_uniform(random, 0.03F, 0.25F);
        pen.taper = cr_uniform(random, 0, 0.5F);
    }
    pen.contrast =
        cr_chance(random, 0.12F) ? cr_uniform(random, 0.25F, 0.45F) : 0.6F * pen.pressure;
    pen.tremor = cr_chance(random, 0.06F) ? cr_uniform(random, 0.01F, 0.025F)
                                          : cr_uniform(random, 0, 0.008F);
    return pen;
}

typedef struct {
    const synth_pen *pen;
    cr_random *random;
    cr_image *cover;
    float size;
    float drift; // of the pressure, about -1 to 1
    float dry;   // pixels until the ink flows again
} nib;

static inline void ink_segment(cr_image *cover, cr_point from, cr_point to, float radius,
                               float shade) {
    float reach = radius + 0.5F;
    int top = cr_max(0, (int)(cr_minf(from.y, to.y) - radius));
    int bottom = cr_min(cover->height - 1, (int)(cr_maxf(from.y, to.y) + radius));
    int left = cr_max(0, (int)(cr_minf(from.x, to.x) - radius));
    int right = cr_min(cover->width - 1, (int)(cr_maxf(from.x, to.x) + radius));
    float dx = to.x - from.x;
    float dy = to.y - from.y;
    float inverse = 1 / (dx * dx + dy * dy + 1e-6F);
    for (int x = left; x <= right; x += LANES) {
        int first = cr_min(x, cover->width - LANES);
        for (int y = top; y <= bottom; y++) {
            uint8_t *row = cover->pixels + y * cover->width + first;
            float down = (float)y + 0.5F - from.y;
#pragma omp simd simdlen(LANES)
            for (int lane = 0; lane < LANES; lane++) {
                float across = (float)(first + lane) + 0.5F - from.x;
                float along = cr_clampf((across * dx + down * dy) * inverse, 0, 1);
                float ex = across - along * dx;
                float ey = down - along * dy;
                int ink = (int)(shade * cr_clampf(reach - sqrtf(ex * ex + ey * ey), 0, 1));
                row[lane] = (uint8_t)cr_max(row[lane], ink);
            }
        }
    }
}

static inline float distance(hand_point a, hand_point b) {
    return sqrtf((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
}

static inline cr_point heading(hand_point from, hand_point to) {
    float length = distance(from, to) + 1e-6F;
    return (cr_point){(to.x - from.x) / length, (to.y - from.y) / length};
}

// The direction at point `i` of the segment that heads along `chord`.
static inline cr_point tangent(const hand_point *stroke, int count, int i, cr_point chord) {
    if (i == 0 || i == count - 1 || stroke[i].corner) {
        return chord;
    }
    cr_point in = heading(stroke[i - 1], stroke[i]);
    cr_point out = heading(stroke[i], stroke[i + 1]);
    cr_point sum = {in.x + out.x, in.y + out.y};
    float scale = 1 / cr_maxf(sqrtf(sum.x * sum.x + sum.y * sum.y), 0.9F); // slow in tight turns
    return (cr_point){sum.x * scale, sum.y * scale};
}

// Pressure, about 1, for a step of `length` pixels; `lift` runs from 0 to 1 at a stroke's end.
static inline float press(nib *tip, float length, float downward, float lift) {
    const synth_pen *pen = tip->pen;
    float rate = cr_minf(length / (DRIFT_SIZES * tip->size), 1);
    tip->drift += -rate * tip->drift + 1.6F * sqrtf(rate) * cr_uniform(tip->random, -1, 1);
    return (1 + 0.7F * pen->pressure * tip->drift + pen->contrast * downward) *
           (1 - pen->taper * lift);
}

static inline float flow(nib *tip, float length) {
    tip->dry -= length;
    if (tip->pen->skips > 0 && cr_chance(tip->random, tip->pen->skips * length / tip->size)) {
        tip->dry = cr_uniform(tip->random, 0.05F, 0.22F) * tip->size;
    }
    return tip->dry > 0 ? 0.3F : 1;
}

CR_VECTORIZED static void draw_stroke(nib *tip, const hand_point *stroke, int count) {
    float remaining = 0;
    for (int i = 1; i < count; i++) {
        remaining += distance(stroke[i - 1], stroke[i]);
    }
    float taper_pixels = TAPER_SIZES * tip->size;
    bool tapers = remaining > taper_pixels; // a dot is pressed, not flicked
    float tremor = tip->pen->tremor * tip->size;
    cr_point at = {stroke[0].x, stroke[0].y};
    for (int i = 1; i < count; i++) {
        hand_point a = stroke[i - 1];
        hand_point b = stroke[i];
        float length = distance(a, b);
        cr_point chord = heading(a, b);
        cr_point out = tangent(stroke, count, i - 1, chord);
        cr_point in = tangent(stroke, count, i, chord);
        int steps = 1 + (int)(length / STEP_PIXELS);
        float step = length / (float)steps;
        for (int k = 1; k <= steps; k++) {
            float t = (float)k / (float)steps;
            float blend = t * t * (3 - 2 * t);
            float leave = length * t * (1 - t) * (1 - t);
            float arrive = length * t * t * (t - 1);
            float shake = tremor * cr_uniform(tip->random, -1, 1);
            cr_point to = {
                a.x + (b.x - a.x) * blend + out.x * leave + in.x * arrive - shake * chord.y,
                a.y + (b.y - a.y) * blend + out.y * leave + in.y * arrive + shake * chord.x};
            remaining -= step;
            float lift = tapers ? cr_maxf(0, 1 - (remaining + step / 2) / taper_pixels) : 0;
            float pressure = press(tip, step, chord.y, lift);
            float radius = (a.radius + (b.radius - a.radius) * t) * (0.4F + 0.6F * pressure);
            float shade = ((float)a.shade + (float)(b.shade - a.shade) * t) * flow(tip, step);
            ink_segment(tip->cover, at, to, cr_maxf(radius, MIN_RADIUS_PIXELS),
                        cr_clampf(shade * (0.25F + 0.75F * pressure), 0, UINT8_MAX));
            at = to;
        }
    }
}

void hand_pen_draw(const synth_pen *pen, const hand_path *path, float size, cr_random *random,
                   cr_image *cover) {
    nib tip = {.pen = pen, .random = random, .cover = cover, .size = size};
    if (cover->width < LANES) {
        return;
    }
    int first = 0;
    for (int i = 1; i <= path->count; i++) {
        if (i == path->count || path->points[i].starts) {
            draw_stroke(&tip, path->points + first, i - first);
            first = i;
        }
    }
}
