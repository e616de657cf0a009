// Lines of words, names and numbers that use the whole alphabet.
#include "base/random.h"
#include "pipeline/stages/kinds.h"
#include "pipeline/synth/forms/phrase.h"
#include "pipeline/synth/forms/wording.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEXICON_BYTES = 1 << 20, LONGEST_WORD = 14 };

struct synth_lexicon {
    int size;
    char words[LEXICON_BYTES]; // each ends in a NUL
};

static const char WORD_LIST[] = "/usr/share/dict/american-english";
static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
static const char COMMON[] =
    "a about after again all always an and any are as ask at back be because been before best "
    "between both box bring but buy by call came can could day dear did do down each early end "
    "enjoy even every except family few find first for friend from get give good great had half "
    "has have he help her here him his home house how I if in into is it its job just keep kind "
    "know large last lazy leave letter life like little long look love made major make many may me "
    "money more most much must my name never new next no not now of off old on only or other our "
    "out over own paid pay people place please prize put question quick quite received right said "
    "same see send shall she should size so some soon still such take than thank that the their "
    "them then there these they think this through time to today too under until up upon us use "
    "very want was way we week well were what when where which who why will wish with work would "
    "write year yes yet you young your zone";

synth_lexicon *synth_lexicon_open(void) {
    FILE *file = fopen(WORD_LIST, "re");
    if (!file) {
        return nullptr;
    }
    synth_lexicon *lexicon = calloc(1, sizeof *lexicon);
    char line[128];
    while (lexicon && lexicon->size + LONGEST_WORD < LEXICON_BYTES &&
           fgets(line, sizeof line, file)) {
        size_t length = strspn(line, LETTERS);
        if (length > 1 && length <= LONGEST_WORD && line[length] == '\n') {
            memcpy(lexicon->words + lexicon->size, line, length);
            lexicon->size += (int)length + 1;
        }
    }
    (void)fclose(file);
    return lexicon;
}

void synth_lexicon_free(synth_lexicon *lexicon) {
    free(lexicon);
}

static void add_word(synth_phrase *phrase, const synth_lexicon *lexicon, cr_random *random) {
    if (!lexicon || lexicon->size == 0 || cr_chance(random, 0.45F)) {
        phrase_pick_word(phrase, COMMON, random);
        return;
    }
    int start = cr_below(random, lexicon->size);
    while (start > 0 && lexicon->words[start - 1] != '\0') {
        start = cr_below(random, lexicon->size);
    }
    phrase_add(phrase, "%s", lexicon->words + start);
}

static void add_token(synth_phrase *phrase, const synth_lexicon *lexicon, cr_random *random) {
    int start = (int)strlen(phrase->text);
    switch (SYNTH_WEIGHTED(random, 72, 7, 9, 4, 3, 5)) {
    case 0:
        add_word(phrase, lexicon, random);
        phrase_raise(phrase, start, (phrase_case)SYNTH_WEIGHTED(random, 80, 17, 0, 3));
        break;
    case 1:
        phrase_add(phrase, "%s", synth_say_person((cr_page_kind)cr_below(random, 3), random).text);
        break;
    case 2:
        phrase_expand(phrase, "[%n;%n%1;%3;%4;%5;#%3;%n:%2;%n/%n;%n%1.%2;%2-%3;%A%A%2;%n+%n=%n%1]",
                      random);
        phrase_add(phrase, "%s", cr_chance(random, 0.15F) ? "%" : "");
        break;
    case 3: {
        bool quoted = cr_chance(random, 0.5F);
        phrase_add(phrase, "%c", quoted ? '"' : '(');
        add_word(phrase, lexicon, random);
        phrase_add(phrase, "%c", quoted ? '"' : ')');
        break;
    }
    case 4:
        phrase_expand(phrase, "[&;+;=;-;*;%A.]", random);
        return;
    default:
        add_word(phrase, lexicon, random);
        phrase_expand(phrase, "[-;-;';/]", random);
        add_word(phrase, lexicon, random);
    }
    static const char STOPS[] = ",,,,,....:;?!";
    if (cr_chance(random, 0.17F)) {
        phrase_add(phrase, "%c", STOPS[cr_below(random, (int)strlen(STOPS))]);
    }
}

synth_phrase synth_say_text(const synth_lexicon *lexicon, int length, cr_random *random) {
    synth_phrase phrase = {};
    add_word(&phrase, lexicon, random);
    while ((int)strlen(phrase.text) + 4 < length) {
        phrase_add(&phrase, " ");
        add_token(&phrase, lexicon, random);
    }
    phrase_raise(&phrase, 0, (phrase_case)SYNTH_WEIGHTED(random, 50, 32, 10, 8));
    return phrase;
}
