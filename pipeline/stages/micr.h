// The parts of a MICR line, in which T, A, U and D are the transit, amount, on-us and dash symbols.
#ifndef PIPELINE_STAGES_MICR_H
#define PIPELINE_STAGES_MICR_H

#include "pipeline/checkread.h"

// The country whose pattern the line has, or CHECKREAD_LOCALE_AUTO.
checkread_locale cr_micr_locale(const char *line);
checkread_micr_parts cr_micr_split(const char *line);
// The American 3-7-1 checksum, over nine digits.
bool cr_routing_is_valid(const char *routing);

#endif
