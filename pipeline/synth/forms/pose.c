#include "pipeline/synth/forms/pose.h"

#include "base/arena.h"
#include "base/common.h"
#include "base/random.h"
#include "pipeline/image/image.h"
#include "pipeline/image/warp.h"
#include "pipeline/synth/forms/phrase.h"
#include "pipeline/synth/surface/scanner.h"
#include "pipeline/synth/synth.h"

#include <math.h>
#include <stdint.h>

constexpr float MAX_SKEW_RADIANS = 0.035F;
constexpr float MAX_MARGIN = 0.12F; // of the page's side, both margins together

// The adjugate, scaled so that its last entry is 1.
static void invert(const float h[9], float inverse[9]) {
    float last = h[0] * h[4] - h[1] * h[3];
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            const float *a = h + (column + 1) % 3 * 3;
            const float *b = h + (column + 2) % 3 * 3;
            int i = (row + 1) % 3;
            int j = (row + 2) % 3;
            inverse[row * 3 + column] = (a[i] * b[j] - a[j] * b[i]) / last;
        }
    }
}

static cr_point on_middle(const float h[9], const cr_frame *frame, float x, float below) {
    return cr_homography_apply(
        h, (cr_point){x, frame->middle + below +
                             frame->slope * (x - (frame->left + frame->right) / 2)});
}

static void move_line(const float h[9], synth_line *line) {
    const cr_frame old = line->frame;
    for (int i = 0; line->text[i]; i++) {
        line->left[i] = on_middle(h, &old, line->left[i], 0).x;
        line->right[i] = on_middle(h, &old, line->right[i], 0).x;
    }
    cr_point left = on_middle(h, &old, old.left, 0);
    cr_point right = on_middle(h, &old, old.right, 0);
    float centre = (old.left + old.right) / 2;
    float size =
        on_middle(h, &old, centre, old.size / 2).y - on_middle(h, &old, centre, -old.size / 2).y;
    line->frame = (cr_frame){left.x, right.x, (left.y + right.y) / 2, size,
                             (right.y - left.y) / cr_maxf(right.x - left.x, 1)};
}

void synth_pose(synth_sample *sample, cr_random *random, cr_arena *arena) {
    float width = (float)sample->image.width;
    float height = (float)sample->image.height;
    float angle = cr_clampf(0.012F * cr_normal(random), -MAX_SKEW_RADIANS, MAX_SKEW_RADIANS);
    float tilt = cr_chance(random, 0.35F) ? 0.05F : 0;
    float h[9] = {cosf(angle), -sinf(angle), 0, sinf(angle), cosf(angle), 0, 0, 0, 1};
    h[6] = cr_uniform(random, -tilt, tilt) / width;
    h[7] = cr_uniform(random, -tilt, tilt) / width;
    cr_point low = {0, 0};
    cr_point high = {0, 0};
    for (int corner = 1; corner < 4; corner++) {
        cr_point at = cr_homography_apply(
            h, (cr_point){corner % 2 == 1 ? width : 0, corner >= 2 ? height : 0});
        low = (cr_point){cr_minf(low.x, at.x), cr_minf(low.y, at.y)};
        high = (cr_point){cr_maxf(high.x, at.x), cr_maxf(high.y, at.y)};
    }
    float most = cr_chance(random, 0.4F) ? MAX_MARGIN / 2 : 0.008F;
    low.x -= width * cr_uniform(random, -0.012F, most);
    high.x += width * cr_uniform(random, -0.008F, most);
    low.y -= height * cr_uniform(random, -0.03F, 1.5F * most);
    high.y += height * cr_uniform(random, -0.025F, 1.5F * most);
    for (int i = 0; i < 3; i++) {
        h[i] -= low.x * h[6 + i];
        h[3 + i] -= low.y * h[6 + i];
    }
    static const float DESKS[][2] = {{240, 256}, {0, 60}, {60, 220}};
    const float *desk = DESKS[SYNTH_WEIGHTED(random, 4, 3, 3)];
    float inverse[9];
    invert(h, inverse);
    sample->image =
        synth_warp(&sample->image, inverse, (int)(high.x - low.x), (int)(high.y - low.y),
                   (uint8_t)cr_minf(cr_uniform(random, desk[0], desk[1]), 255), arena);
    for (int i = 0; i < sample->line_count; i++) {
        move_line(h, &sample->lines[i]);
    }
}
