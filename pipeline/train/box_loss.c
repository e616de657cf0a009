// Cells on a line's middle learn its kind; those and their neighbours learn where it runs.
#include "pipeline/train/box_loss.h"

#include "base/common.h"
#include "nn/loss.h"

constexpr float PAGE_WEIGHT = 2;
constexpr float KIND_WEIGHT = 0.3F;
constexpr float HUBER_WIDTH = 0.1F;
// From the middle, in cell heights.
constexpr float ON_ROWS = 0.56F;
constexpr float NEAR_ROWS = 1.05F;
// Past an end, in cell widths.
constexpr float ON_COLUMNS = 0.5F;
constexpr float NEAR_COLUMNS = 0.9F;

// A line as a cell sees it, in cells.
typedef struct {
    const synth_line *line;
    float to_middle, size, to_left, to_right;
    float remoteness; // below 1 near the line
    bool on;
} view;

static view view_from(const cr_located *located, const synth_line *line, int i, int j) {
    float width = CR_CELL_WIDTH * located->step_x, height = CR_CELL_HEIGHT * located->step_y;
    const cr_frame *frame = &line->frame;
    float x = (i + 0.5F) * width;
    float middle = frame->middle + frame->slope * (x - (frame->left + frame->right) / 2);
    view seen = {line,
                 middle / height - (j + 0.5F),
                 frame->size / height,
                 (x - frame->left) / width,
                 (frame->right - x) / width,
                 0,
                 false};
    float past = -cr_minf(seen.to_left, seen.to_right), off = fabsf(seen.to_middle);
    seen.remoteness = cr_maxf(off / cr_maxf(NEAR_ROWS, 0.5F * seen.size), past / NEAR_COLUMNS);
    seen.on = off <= cr_maxf(ON_ROWS, 0.25F * seen.size) && past <= ON_COLUMNS;
    return seen;
}

static float geometry_loss(const view *seen, const float *cell, float *gradient) {
    float weight = (seen->on ? 1 : 0.25F) / sqrtf(1 + seen->to_left + seen->to_right) *
                   (seen->line->kind >= CR_LINE_SIGNATURE ? 0.4F : 1);
    const float targets[] = {seen->to_middle, logf(seen->size), asinhf(seen->to_left),
                             asinhf(seen->to_right)};
    const float weights[] = {1.5F, 2.5F, 3 / (1 + fabsf(seen->to_left)),
                             3 / (1 + fabsf(seen->to_right))};
    float loss = 0;
    for (int k = 0; k < CR_COUNT(targets); k++) {
        float scale = weight * weights[k];
        loss += scale * nn_huber_loss(cell[CR_TO_MIDDLE + k], targets[k], HUBER_WIDTH, scale,
                                      &gradient[CR_TO_MIDDLE + k]);
    }
    return loss;
}

static float page_loss(const cr_located *located, int kind) {
    enum { CELLS = CR_CELLS_ACROSS * CR_CELLS_DOWN };
    float votes[CR_PAGE_KINDS] = {};
    float loss =
        nn_class_loss(located->page_scores, CR_PAGE_KINDS, kind, PAGE_WEIGHT / CELLS, votes);
    for (int cell = 0; cell < CELLS; cell++) {
        for (int k = 0; k < CR_PAGE_KINDS; k++) {
            located->gradient[cell * CR_LOCATOR_CHANNELS + CR_PAGE_VOTES + k] += votes[k];
        }
    }
    return PAGE_WEIGHT * loss;
}

float cr_front_loss(const cr_located *located) {
    int likeliest = 0;
    for (int kind = 0; kind < CR_PAGE_UPSIDE_DOWN; kind++) {
        likeliest = located->page_scores[kind] > located->page_scores[likeliest] ? kind : likeliest;
    }
    return page_loss(located, likeliest);
}

float cr_box_loss(const cr_located *located, const synth_sample *page) {
    float loss = page_loss(located, (int)page->kind);
    for (int i = 0; i < CR_CELLS_ACROSS; i++) {
        for (int j = 0; j < CR_CELLS_DOWN; j++) {
            const float *cell = nn_tensor_at(&located->cells, i, j);
            float *gradient = located->gradient + (cell - located->cells.values);
            view nearest = {.remoteness = 1};
            bool on[CR_LINE_KINDS] = {}, near[CR_LINE_KINDS] = {};
            for (int n = 0; n < page->line_count; n++) {
                view seen = view_from(located, &page->lines[n], i, j);
                on[seen.line->kind] |= seen.on;
                near[seen.line->kind] |= seen.remoteness < 1;
                nearest = seen.remoteness < nearest.remoteness ? seen : nearest;
            }
            // Only some of the other writing is listed, so its channel has no sure negatives.
            for (int kind = 0; kind < CR_LINE_OTHER; kind++) {
                if (on[kind] || !near[kind]) {
                    loss += KIND_WEIGHT *
                            nn_logistic_loss(cell[kind], on[kind], KIND_WEIGHT, &gradient[kind]);
                }
            }
            loss += nearest.line ? geometry_loss(&nearest, cell, gradient) : 0;
        }
    }
    return loss;
}
