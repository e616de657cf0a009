// A box grows from the best cell that no box has taken yet, along the line that its cells point to.
#include "pipeline/stages/locate.h"

#include "nn/exponential.h"
#include "pipeline/image/resize.h"
#include "pipeline/stages/light.h"

enum { MAX_GAP_CELLS = 4 };

constexpr float ON_THE_LINE = 0.3F;    // of the peak's probability
constexpr float SLOPE_STIFFNESS = 600; // squared pixels: short lines stay nearly level
// Sizes, in reduced pixels.
constexpr float SMALLEST = 2;
constexpr float LARGEST = 64;

void cr_locate(const nn_net *net, const cr_image *page, bool training, cr_located *located,
               cr_arena *arena) {
    *located = (cr_located){.net = net,
                            .step_x = (float)page->width / CR_LOCATOR_WIDTH,
                            .step_y = (float)page->height / CR_LOCATOR_HEIGHT};
    nn_tensor input = {CR_LOCATOR_WIDTH, CR_LOCATOR_HEIGHT, 1, nullptr};
    input.values = cr_image_sample(page, (cr_sampling){0, located->step_x, input.width},
                                   (cr_sampling){0, located->step_y, input.height}, arena);
    cr_greys_to_ink(&input, arena);
    located->cells = nn_net_forward(net, input, training ? &located->trace : nullptr, arena);
    int size = nn_tensor_size(&located->cells);
    located->gradient = training ? CR_ZEROS(arena, float, size) : nullptr;
    for (int cell = 0; cell < size; cell += CR_LOCATOR_CHANNELS) {
        for (int kind = 0; kind < CR_PAGE_KINDS; kind++) {
            located->page_scores[kind] += located->cells.values[cell + CR_PAGE_VOTES + kind] /
                                          (CR_CELLS_ACROSS * CR_CELLS_DOWN);
        }
    }
}

void cr_locate_backward(const cr_located *located, float *gradients, cr_arena *arena) {
    nn_net_backward(located->net, &located->trace, located->gradient, gradients, false, arena);
}

// What one cell says of its line, in reduced pixels.
typedef struct {
    float x, weight;
    cr_frame frame;
} vote;

// Holds even a damaged model's NaN within the bound.
static float bounded(float value, float bound) {
    return cr_clampf(value, -bound, bound);
}

static vote vote_of(const cr_located *located, cr_line_kind kind, int i, int j) {
    const float *cell = nn_tensor_at(&located->cells, i, j);
    float x = (i + 0.5F) * CR_CELL_WIDTH;
    return (vote){x,
                  nn_logistic(bounded(cell[kind], 30)),
                  {x - CR_CELL_WIDTH * sinhf(bounded(cell[CR_TO_LEFT], 4)),
                   x + CR_CELL_WIDTH * sinhf(bounded(cell[CR_TO_RIGHT], 4)),
                   (j + 0.5F + bounded(cell[CR_TO_MIDDLE], 2)) * CR_CELL_HEIGHT,
                   cr_clampf(CR_CELL_HEIGHT * nn_exp(cell[CR_LOG_SIZE]), SMALLEST, LARGEST), 0}};
}

// Adds the votes of the cells that carry the peak's line on in one direction.
static int follow_line(const cr_located *located, cr_line_kind kind, int peak_column, int direction,
                       vote *votes, int count) {
    vote last = votes[0];
    for (int i = peak_column + direction, gap = 0; i >= 0 && i < CR_CELLS_ACROSS; i += direction) {
        float place = last.frame.middle / CR_CELL_HEIGHT - 0.5F;
        int above = cr_clamp((int)floorf(place), 0, CR_CELLS_DOWN - 2);
        vote upper = vote_of(located, kind, i, above), lower = vote_of(located, kind, i, above + 1);
        vote here = upper.weight > lower.weight ? upper : lower;
        if (here.weight >= ON_THE_LINE * votes[0].weight &&
            fabsf(here.frame.middle - last.frame.middle) < 0.5F * last.frame.size + 1.5F) {
            votes[count++] = last = here;
            gap = 0;
        } else if ((here.x < last.frame.left || here.x > last.frame.right) &&
                   ++gap > MAX_GAP_CELLS) {
            break;
        }
    }
    return count;
}

// Each end is trusted to the cells nearest it; the middle is a straight line through all.
static cr_frame merge_votes(const vote *votes, int count) {
    float first = INFINITY, last = -INFINITY, total = 0, mean_x = 0;
    cr_frame frame = {};
    for (const vote *v = votes; v < votes + count; v++) {
        first = cr_minf(first, v->x);
        last = cr_maxf(last, v->x);
        total += v->weight;
        mean_x += v->weight * v->x;
        frame.middle += v->weight * v->frame.middle;
        frame.size += v->weight * v->frame.size;
    }
    mean_x /= total;
    frame.middle /= total;
    frame.size /= total;
    float left_total = 0, right_total = 0, spread = SLOPE_STIFFNESS;
    for (const vote *v = votes; v < votes + count; v++) {
        float share = v->weight / votes[0].weight;
        float left = share * nn_exp((first - v->x) / CR_CELL_WIDTH);
        float right = share * nn_exp((v->x - last) / CR_CELL_WIDTH);
        frame.left += left * v->frame.left;
        frame.right += right * v->frame.right;
        left_total += left;
        right_total += right;
        frame.slope += share * (v->x - mean_x) * (v->frame.middle - frame.middle);
        spread += share * (v->x - mean_x) * (v->x - mean_x);
    }
    frame.left = cr_clampf(frame.left / left_total, 0, CR_LOCATOR_WIDTH - 2);
    frame.right = cr_clampf(frame.right / right_total, frame.left + 2, CR_LOCATOR_WIDTH);
    frame.slope /= spread;
    frame.middle += frame.slope * ((frame.left + frame.right) / 2 - mean_x);
    return frame;
}

static void take_cells(const cr_frame *frame, bool taken[CR_CELLS_ACROSS][CR_CELLS_DOWN]) {
    for (int i = 0; i < CR_CELLS_ACROSS; i++) {
        float x = (i + 0.5F) * CR_CELL_WIDTH;
        float middle = frame->middle + frame->slope * (x - (frame->left + frame->right) / 2);
        for (int j = 0; j < CR_CELLS_DOWN; j++) {
            taken[i][j] |= x > frame->left - CR_CELL_WIDTH && x < frame->right + CR_CELL_WIDTH &&
                           fabsf((j + 0.5F) * CR_CELL_HEIGHT - middle) <
                               cr_maxf(0.7F * frame->size, 1.1F * CR_CELL_HEIGHT);
        }
    }
}

int cr_locate_boxes(const cr_located *located, cr_line_kind kind, float least, int wanted,
                    cr_box *boxes) {
    bool taken[CR_CELLS_ACROSS][CR_CELLS_DOWN] = {};
    for (int count = 0; count < wanted; count++) {
        int peak = -1;
        float best = least;
        for (int cell = 0; cell < CR_CELLS_ACROSS * CR_CELLS_DOWN; cell++) {
            float score = located->cells.values[cell * CR_LOCATOR_CHANNELS + kind];
            if (score > best && !taken[cell / CR_CELLS_DOWN][cell % CR_CELLS_DOWN]) {
                best = score;
                peak = cell;
            }
        }
        if (peak < 0) {
            return count;
        }
        int i = peak / CR_CELLS_DOWN, j = peak % CR_CELLS_DOWN;
        vote votes[CR_CELLS_ACROSS] = {vote_of(located, kind, i, j)};
        int leftwards = follow_line(located, kind, i, -1, votes, 1);
        cr_frame frame = merge_votes(votes, follow_line(located, kind, i, 1, votes, leftwards));
        taken[i][j] = true;
        take_cells(&frame, taken);
        float sx = located->step_x, sy = located->step_y;
        boxes[count] = (cr_box){{frame.left * sx, frame.right * sx, frame.middle * sy,
                                 frame.size * sy, frame.slope * sy / sx},
                                best,
                                peak * CR_LOCATOR_CHANNELS + (int)kind};
    }
    return wanted;
}
