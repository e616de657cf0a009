// The locator's loss on a generated page, where every line is known.
#ifndef PIPELINE_TRAIN_BOX_LOSS_H
#define PIPELINE_TRAIN_BOX_LOSS_H

#include "pipeline/stages/locate.h"
#include "pipeline/synth/synth.h"

// Adds the gradient to that of the cells.
float cr_box_loss(const cr_located *located, const synth_sample *page);
// The same for a page of which only this is known: it is an upright front, of any country.
float cr_front_loss(const cr_located *located);

#endif
