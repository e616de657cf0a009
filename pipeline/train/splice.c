// The text is covered from the left by the longest runs that one writer has written; a letter that
// this writer never wrote comes from someone else.
#include "pipeline/train/splice.h"

#include "base/common.h"

#include <ctype.h>

enum { LONGEST_RUN = 5, WRITERS_LINES = 60, OTHERS_LINES = 300, MAX_WIDTH = 900, MARGIN = 24 };

constexpr float NUMBER_WORDS_SHARE = 0.45F;

typedef struct {
    const cr_cut_line *line;
    int start, length;
} run;

// The second s of a pair may be half of a sharp s, and so may the first.
static bool is_whole(const char *text, int at) {
    return text[at] != 's' || (text[at + 1] != 's' && (at == 0 || text[at - 1] != 's'));
}

// A random one of the longest runs in lines first .. end - 1 that `wanted` starts with.
static run find_run(const cr_letters *letters, int first, int end, const char *wanted, int longest,
                    cr_random *random) {
    run best = {};
    int ties = 0;
    for (int i = first; i < end; i++) {
        const cr_cut_line *line = &letters->lines[i % letters->count];
        for (const char *at = strchr(line->text, *wanted); at; at = strchr(at + 1, *wanted)) {
            int start = (int)(at - line->text), length = 0;
            while (length < longest && wanted[length] > ' ' && at[length] == wanted[length] &&
                   is_whole(line->text, start + length)) {
                length++;
            }
            ties = length > best.length ? 0 : ties;
            if (length && length >= best.length && cr_below(random, ++ties) == 0) {
                best = (run){line, start, length};
            }
        }
    }
    return best;
}

static synth_phrase pick_words(const cr_letters *letters, cr_random *random) {
    cr_page_kind locale = cr_chance(random, 0.35F) ? CR_PAGE_INDIA : CR_PAGE_US;
    if (cr_chance(random, NUMBER_WORDS_SHARE)) {
        synth_phrase words = synth_say_words(synth_pick_amount(locale, random),
                                             (synth_voice){.locale = locale}, random);
        words.text[strcspn(words.text, "{/0123456789")] = 0;
        return words;
    }
    return cr_chance(random, 0.25F)
               ? synth_say_payee(locale, random)
               : synth_say_text(letters->lexicon, 12 + cr_below(random, 20), random);
}

static bool same_writer(const cr_cut_line *a, const cr_cut_line *b) {
    return a->writer && b->writer && strcmp(a->writer, b->writer) == 0;
}

static cr_image lean(const uint8_t *ink, int width, float slant, cr_arena *arena) {
    cr_image image = cr_image_new(arena, width + 2 * MARGIN, CR_LETTER_ROWS, 255);
    for (int y = 0; y < CR_LETTER_ROWS; y++) {
        float shift = MARGIN + cr_clampf(slant * (CR_LETTER_ROWS / 2.0F - y), -MARGIN, MARGIN - 1);
        uint8_t *row = image.pixels + y * image.width + (int)shift;
        float part = shift - floorf(shift), before = 0;
        for (int x = 0; x < width; x++) {
            float here = ink[x * CR_LETTER_ROWS + y];
            row[x] = (uint8_t)(255 - here - part * (before - here));
            before = here;
        }
    }
    return image;
}

cr_spliced cr_splice(const cr_letters *letters, cr_random *random, cr_arena *arena) {
    int chosen = cr_below(random, letters->count), first = chosen, end = chosen + 1;
    const cr_cut_line *model = &letters->lines[chosen];
    while (end - chosen < WRITERS_LINES && end < letters->count &&
           same_writer(model, &letters->lines[end])) {
        end++;
    }
    while (end - first < WRITERS_LINES && first > 0 &&
           same_writer(model, &letters->lines[first - 1])) {
        first--;
    }
    synth_phrase words = pick_words(letters, random);
    char *text = CR_ZEROS(arena, char, sizeof words.text), *written = text;
    uint8_t *ink = CR_ZEROS(arena, uint8_t, MAX_WIDTH *CR_LETTER_ROWS);
    int width = 1, space = 0, longest = 2 + cr_below(random, LONGEST_RUN - 1);
    for (char *wanted = words.text; *wanted;) {
        if (!isalpha((unsigned char)*wanted)) {
            space = written > text ? 5 + cr_below(random, 14) : 0;
            wanted++;
            continue;
        }
        // Few writers have written every capital, and small letters teach more.
        *wanted = written > text && !space ? (char)tolower(*wanted) : *wanted;
        run piece = find_run(letters, first, end, wanted, longest, random);
        if (!piece.length) {
            piece = find_run(letters, end, end + OTHERS_LINES, wanted, 1, random);
        }
        int left = piece.length ? piece.line->cuts[2 * piece.start] : 0;
        int right = piece.length ? piece.line->cuts[2 * (piece.start + piece.length) - 1] : 0;
        if (width + space + right - left > MAX_WIDTH) {
            break;
        }
        if (right - left >= 3 * piece.length && piece.length) {
            written = stpcpy(written, space > 0 ? " " : "");
            written = mempcpy(written, wanted, (size_t)piece.length);
            memcpy(ink + (width + space) * CR_LETTER_ROWS, piece.line->ink + left * CR_LETTER_ROWS,
                   (size_t)(right - left) * CR_LETTER_ROWS);
            width += space + right - left;
            space = 0;
        }
        wanted += cr_max(piece.length, 1);
    }
    return (cr_spliced){lean(ink, width, model->slant + 0.1F * cr_normal(random), arena), text};
}
