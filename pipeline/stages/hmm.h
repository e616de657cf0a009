// A second way to score a line's spans and classes, for digits: each column of the trunk is an
// emission, and each character a chain of states that is passed from left to right. A span's score
// as a character is the sum over the ways to share its columns among those states.
#ifndef PIPELINE_STAGES_HMM_H
#define PIPELINE_STAGES_HMM_H

#include "pipeline/stages/recognize.h"

#define CR_HMM_ALPHABET "0123456789"

enum {
    CR_HMM_STATES = 2,
    CR_HMM_CLASSES = sizeof CR_HMM_ALPHABET - 1,
    CR_HMM_EMISSIONS = CR_HMM_CLASSES * CR_HMM_STATES + 1 // the last is the gap's
};

// These stand in for cr_recognize and cr_recognize_backward.
void cr_hmm_recognize(const cr_recognizer *recognizer, nn_tensor ink, bool training, cr_line *line,
                      cr_arena *arena);
void cr_hmm_backward(const cr_line *line, float *gradients, cr_arena *arena);

#endif
