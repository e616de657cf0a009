// Between users' UTF-8 and the writing alphabet.
#ifndef PIPELINE_STAGES_SPELLING_H
#define PIPELINE_STAGES_SPELLING_H

#include "base/arena.h"

// Accents are folded, runs of white space become one space, and what has no place in the alphabet
// is left out. nullptr if the text is not UTF-8.
char *cr_to_alphabet(const char *utf8, cr_arena *arena);
// Writes at most `room` bytes with the NUL. Raised digits become superscripts.
void cr_from_alphabet(const char *text, char *utf8, size_t room);

#endif
