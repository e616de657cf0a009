// How a page lies in its image.
#ifndef PIPELINE_SYNTH_FORMS_POSE_H
#define PIPELINE_SYNTH_FORMS_POSE_H

#include "pipeline/synth/synth.h"

// Gives the page a margin or trims it, skews it and tilts it a little. Its lines move with it.
void synth_pose(synth_sample *sample, cr_random *random, cr_arena *arena);

#endif
