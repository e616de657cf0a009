// The locate stage: a fully convolutional net scores each cell of the reduced page for each kind of
// line. Every cell also says where its line runs, whatever its kind, so a box that scores badly is
// still a good box, and a label alone can teach the net to prefer it.
#ifndef PIPELINE_STAGES_LOCATE_H
#define PIPELINE_STAGES_LOCATE_H

#include "nn/net.h"
#include "pipeline/image/image.h"
#include "pipeline/stages/kinds.h"

enum {
    CR_LOCATOR_WIDTH = 448,
    CR_LOCATOR_HEIGHT = 208,
    CR_CELL_WIDTH = 16,
    CR_CELL_HEIGHT = 8,
    CR_CELLS_ACROSS = CR_LOCATOR_WIDTH / CR_CELL_WIDTH,
    CR_CELLS_DOWN = CR_LOCATOR_HEIGHT / CR_CELL_HEIGHT
};

// A cell's channels. The first are the log odds of each cr_line_kind.
enum {
    CR_TO_MIDDLE = CR_LINE_KINDS, // in cell heights
    CR_LOG_SIZE,                  // likewise
    CR_TO_LEFT,                   // asinh of cell widths: exact near an end, rough far from it
    CR_TO_RIGHT,
    CR_PAGE_VOTES, // one for each cr_page_kind
    CR_LOCATOR_CHANNELS = CR_PAGE_VOTES + CR_PAGE_KINDS
};

typedef struct {
    const nn_net *net;
    nn_tensor cells;
    float step_x, step_y; // page pixels for each reduced pixel
    float page_scores[CR_PAGE_KINDS];
    nn_trace trace;
    float *gradient; // of the cells, when training
} cr_located;

// An arc of the field graph. "Absent" is another, with a score of 0.
typedef struct {
    cr_frame frame;
    float score;
    int source; // the number in `cells` that is the score
} cr_box;

void cr_locate(const nn_net *net, const cr_image *page, bool training, cr_located *located,
               cr_arena *arena);
// Up to `wanted` boxes, best first, that score at least `least`; returns how many.
int cr_locate_boxes(const cr_located *located, cr_line_kind kind, float least, int wanted,
                    cr_box *boxes);
void cr_locate_backward(const cr_located *located, float *gradients, cr_arena *arena);

#endif
