#include "pipeline/stages/strip.h"

#include "base/common.h"
#include "pipeline/image/resize.h"
#include "pipeline/stages/light.h"

enum { MAX_COLUMNS = 512 };

constexpr float MAX_SLOPE = 0.12F;

CR_VECTORIZED cr_strip cr_strip_cut(const cr_image *image, const cr_cut *cut,
                                    const cr_line_shape *shape, cr_arena *arena) {
    const cr_frame *frame = &cut->frame;
    float step = frame->size / shape->size, left = frame->left - cut->before * frame->size;
    float length = frame->right + cut->after * frame->size - left;
    float columns = cr_clampf(length * cut->stretch / step / CR_COLUMN_PIXELS, 2, MAX_COLUMNS);
    int width = CR_COLUMN_PIXELS * (int)(columns + 0.5F), height = shape->height;
    cr_strip strip = {nn_tensor_new(arena, width, height, 1), left, length / width};
    cr_arena_mark mark = cr_arena_here(arena);

    // A level band holds the sloping line; each column then takes its own rows of it.
    float slope = cr_clampf(frame->slope * strip.step / step, -MAX_SLOPE, MAX_SLOPE);
    int spare = (int)(fabsf(slope) * width / 2 + 0.5F), rows = height + 2 * spare;
    float middle = frame->middle + frame->slope * (cut->after - cut->before) * frame->size / 2;
    float top = middle - step * rows / 2;
    const float *band = cr_image_sample(image, (cr_sampling){left, strip.step, width},
                                        (cr_sampling){top, step, rows}, arena);
    float *shifts = CR_TAKE(arena, float, width);
    for (int x = 0; x < width; x++) {
        shifts[x] = cr_clampf(spare + slope * (x - width / 2.0F), 0, 2 * spare);
        int whole = (int)shifts[x], next = whole < 2 * spare;
        float part = shifts[x] - whole, *restrict column = nn_tensor_at(&strip.ink, x, 0);
        const float *restrict source = band + x * rows + whole;
        for (int y = 0; y < height; y++) {
            column[y] = source[y] + part * (source[y + next] - source[y]);
        }
    }
    cr_greys_to_ink(&strip.ink, arena);
    for (int x = 0; x < width; x++) {
        float across = left + (x + 0.5F) * strip.step, *column = nn_tensor_at(&strip.ink, x, 0);
        float first = top + (shifts[x] + 0.5F) * step;
        float bottom = across >= 0 && across <= image->width ? image->height : -1;
        for (int y = 0; y < height; y++) {
            float down = first + y * step;
            column[y] = down >= 0 && down <= bottom ? column[y] : 0;
        }
    }
    cr_arena_rewind(arena, mark);
    return strip;
}

cr_strip cr_strip_join(const cr_strip *first, const cr_strip *second, cr_arena *arena) {
    cr_strip joined = *first;
    joined.ink = nn_tensor_new(arena, first->ink.width + second->ink.width, first->ink.height, 1);
    memcpy(joined.ink.values, first->ink.values, sizeof(float) * nn_tensor_size(&first->ink));
    memcpy(nn_tensor_at(&joined.ink, first->ink.width, 0), second->ink.values,
           sizeof(float) * nn_tensor_size(&second->ink));
    return joined;
}

// The row by which `share` of the profile has passed.
static float quantile(const float *profile, int rows, float share) {
    float total = 0;
    for (int y = 0; y < rows; y++) {
        total += profile[y];
    }
    float left = share * total;
    for (int y = 0; y < rows; y++) {
        if (left < profile[y]) {
            return y + left / profile[y];
        }
        left -= profile[y];
    }
    return share * rows;
}

cr_cut cr_cut_of_crop(const cr_image *crop, cr_arena *arena) {
    enum { ROWS = 48, MAX_WIDTH = 2048 };
    constexpr float PATTERN = 0.45F; // ink below this is taken for the paper's own
    constexpr float TAIL = 0.07F;
    constexpr float BODY_IN_SIZE = 0.8F;
    constexpr float LEAST_SIZE = 0.2F;
    cr_arena_mark mark = cr_arena_here(arena);
    float step = (float)crop->height / ROWS;
    int width = (int)cr_clampf(crop->width / step, 2, MAX_WIDTH);
    nn_tensor ink = {width, ROWS, 1,
                     cr_image_sample(crop, (cr_sampling){0, (float)crop->width / width, width},
                                     (cr_sampling){0, step, ROWS}, arena)};
    cr_greys_to_ink(&ink, arena);
    float crossings[ROWS] = {}; // a rule crosses nothing along its row
    for (int x = 1; x < width; x++) {
        const float *column = nn_tensor_at(&ink, x, 0);
        for (int y = 0; y < ROWS; y++) {
            crossings[y] +=
                fabsf(cr_clampf(column[y], PATTERN, 1) - cr_clampf(column[y - ROWS], PATTERN, 1));
        }
    }
    cr_arena_rewind(arena, mark);
    float top = quantile(crossings, ROWS, TAIL), bottom = quantile(crossings, ROWS, 1 - TAIL);
    float size = cr_clampf((bottom - top) / BODY_IN_SIZE, LEAST_SIZE * ROWS, ROWS);
    return (cr_cut){{0, crop->width, (top + bottom) / 2 * step, size * step, 0}, 0.4F, 0.4F, 1};
}
