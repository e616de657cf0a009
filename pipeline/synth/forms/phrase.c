#include "pipeline/synth/forms/phrase.h"

#include "base/random.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void phrase_add(synth_phrase *phrase, const char *format, ...) {
    size_t used = strlen(phrase->text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(phrase->text + used, sizeof phrase->text - used, format, arguments);
    va_end(arguments);
}

static void add_character(synth_phrase *phrase, int character) {
    size_t used = strlen(phrase->text);
    if (used + 1 < sizeof phrase->text) {
        phrase->text[used] = (char)character;
        phrase->text[used + 1] = '\0';
    }
}

// The ; or ] that ends the choice which starts at `at`.
static const char *choice_end(const char *at) {
    for (int depth = 0; *at && (depth > 0 || (*at != ';' && *at != ']')); at++) {
        depth += (*at == '[') - (*at == ']');
    }
    return at;
}

static void add_code(synth_phrase *phrase, char code, cr_random *random) {
    if (code == 'n') {
        add_character(phrase, '1' + cr_below(random, 9));
    } else if (code == 'A') {
        add_character(phrase, 'A' + cr_below(random, 26));
    } else {
        for (int i = 0; i < code - '0'; i++) {
            add_character(phrase, '0' + cr_below(random, 10));
        }
    }
}

void phrase_expand(synth_phrase *phrase, const char *pattern, cr_random *random) {
    for (const char *at = pattern; *at && *at != ';' && *at != ']'; at++) {
        if (*at == '[') {
            const char *chosen = at + 1;
            for (int seen = 1; *at == '[' || *at == ';'; seen++) {
                chosen = cr_below(random, seen) == 0 ? at + 1 : chosen;
                at = choice_end(at + 1);
            }
            phrase_expand(phrase, chosen, random);
        } else if (*at == '%') {
            add_code(phrase, *++at, random);
        } else {
            add_character(phrase, *at);
        }
    }
}

synth_phrase phrase_from(const char *pattern, cr_random *random) {
    synth_phrase phrase = {};
    phrase_expand(&phrase, pattern, random);
    return phrase;
}

void phrase_pick_word(synth_phrase *phrase, const char *list, cr_random *random) {
    int length = (int)strlen(list);
    int start = cr_below(random, length);
    while (start > 0 && list[start - 1] != ' ') {
        start = cr_below(random, length);
    }
    phrase_add(phrase, "%.*s", (int)strcspn(list + start, " "), list + start);
}

void phrase_raise(synth_phrase *phrase, int from, phrase_case style) {
    bool first = true;
    for (char *at = phrase->text + from; *at; at++) {
        if (*at < 'a' || *at > 'z') {
            first = first && (*at < 'A' || *at > 'Z');
            continue;
        }
        bool starts_word = first || at[-1] == ' ' || at[-1] == '-';
        if (style == PHRASE_UPPER || (style == PHRASE_TITLE && starts_word) ||
            (style == PHRASE_SENTENCE && first)) {
            *at = (char)(*at - 'a' + 'A');
        }
        first = false;
    }
}

int synth_weighted(cr_random *random, const int *weights, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) {
        total += weights[i];
    }
    int left = cr_below(random, total);
    int index = 0;
    while (index < count - 1 && left >= weights[index]) {
        left -= weights[index++];
    }
    return index;
}
