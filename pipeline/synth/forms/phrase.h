// Short texts, and random choices among them.
#ifndef PIPELINE_SYNTH_FORMS_PHRASE_H
#define PIPELINE_SYNTH_FORMS_PHRASE_H

#include "base/random.h"
#include "pipeline/synth/synth.h"

// All zeros is empty. What does not fit is dropped.
typedef struct {
    char text[SYNTH_MAX_TEXT];
} synth_phrase;

[[gnu::format(printf, 2, 3)]] void phrase_add(synth_phrase *phrase, const char *format, ...);

// Appends one expansion of `pattern`. In it, [a;b;c] is one of a, b and c, with equal odds, and
// may nest; %1 to %9 are so many digits, %n is a digit other than 0, and %A is a capital.
void phrase_expand(synth_phrase *phrase, const char *pattern, cr_random *random);
synth_phrase phrase_from(const char *pattern, cr_random *random);

// Appends one word of a list of words with single spaces; short words are as likely as long ones.
void phrase_pick_word(synth_phrase *phrase, const char *list, cr_random *random);

typedef enum { PHRASE_LOWER, PHRASE_SENTENCE, PHRASE_TITLE, PHRASE_UPPER } phrase_case;

// Raises letters from position `from` on, and lowers none.
void phrase_raise(synth_phrase *phrase, int from, phrase_case style);

// An index drawn in proportion to `weights`.
int synth_weighted(cr_random *random, const int *weights, int count);
#define SYNTH_WEIGHTED(random, ...)                                                                \
    synth_weighted(random, (const int[]){__VA_ARGS__},                                             \
                   (int)(sizeof((const int[]){__VA_ARGS__}) / sizeof(int)))

#endif
