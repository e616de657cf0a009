// The generator's labels are what training believes, so they are read back here by other means.
#include "base/arena.h"
#include "base/common.h"
#include "base/error.h"
#include "base/random.h"
#include "pipeline/image/image.h"
#include "pipeline/stages/alphabet.h"
#include "pipeline/stages/kinds.h"
#include "pipeline/synth/forms/phrase.h"
#include "pipeline/synth/forms/pose.h"
#include "pipeline/synth/forms/wording.h"
#include "pipeline/synth/synth.h"
#include "tests/unit/unit.h"

#include <check.h>
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static synth_voice any_voice(cr_random *random) {
    synth_voice voice = {.locale = (cr_page_kind)cr_below(random, 3)};
    voice.typed = cr_chance(random, 0.3F);
    voice.hundredths_printed = voice.locale == CR_PAGE_CANADA && cr_chance(random, 0.5F);
    return voice;
}

static synth_assets *open_assets(void) {
    cr_error error;
    synth_assets *assets = synth_assets_open(&(synth_sources){}, &error);
    ck_assert_msg(assets, "%s", error.message);
    return assets;
}

START_TEST(patterns_expand_to_each_choice) {
    static const char *const EXPECTED[] = {"<a>", "<bc>", "<bd>", "<>"};
    int seen[4] = {};
    cr_random random = {1};
    for (int i = 0; i < 600; i++) {
        synth_phrase phrase = phrase_from("<[a;b[c;d];]>", &random);
        for (int k = 0; k < CR_COUNT(EXPECTED); k++) {
            seen[k] += strcmp(phrase.text, EXPECTED[k]) == 0;
        }
    }
    ck_assert_int_eq(seen[0] + seen[1] + seen[2] + seen[3], 600);
    ck_assert(seen[0] > 150 && seen[1] > 70 && seen[2] > 70 && seen[3] > 150);
    ck_assert_uint_eq(strspn(phrase_from("%n%4", &random).text, "0123456789"), 5);
}
END_TEST

static int64_t read_figures(const char *text) {
    text += strspn(text, "$^*=");
    text += strncmp(text, "Rs", 2) == 0 ? strspn(text, "Rs.") : 0;
    text += strspn(text, " *");
    int64_t whole = 0;
    for (; isdigit((unsigned char)*text) || *text == ','; text++) {
        whole = *text == ',' ? whole : whole * 10 + *text - '0';
    }
    return whole * 100 + strtol(text + strspn(text, ".={ "), nullptr, 10);
}

START_TEST(figures_read_as_their_amount) {
    cr_random random = {2};
    for (int i = 0; i < 20000; i++) {
        synth_voice voice = any_voice(&random);
        int64_t cents = synth_pick_amount(voice.locale, &random);
        synth_phrase phrase = synth_say_figures(cents, voice, &random);
        if (cents <= 0 || read_figures(phrase.text) != cents) {
            ck_abort_msg("%s is not %" PRId64 " cents", phrase.text, cents);
        }
    }
}
END_TEST

// By the word's beginning, to take in plurals and misspellings. -1 if it is no number.
static int64_t word_value(const char *word) {
    static const struct {
        const char *start;
        int64_t value;
    } WORDS[] = {
        {"elev", 11},   {"twel", 12},   {"thirte", 13},    {"fourte", 14},     {"forte", 14},
        {"fifte", 15},  {"sixte", 16},  {"sevente", 17},   {"eighte", 18},     {"ninete", 19},
        {"ninte", 19},  {"twen", 20},   {"thir", 30},      {"fort", 40},       {"fourt", 40},
        {"fift", 50},   {"sixt", 60},   {"sevent", 70},    {"eighty", 80},     {"eigt", 80},
        {"ninet", 90},  {"nint", 90},   {"zero", 0},       {"no", 0},          {"one", 1},
        {"two", 2},     {"three", 3},   {"four", 4},       {"five", 5},        {"six", 6},
        {"seven", 7},   {"eight", 8},   {"nine", 9},       {"ten", 10},        {"hund", 100},
        {"thou", 1000}, {"la", 100000}, {"mill", 1000000}, {"crore", 10000000}};
    for (int i = 0; i < CR_COUNT(WORDS); i++) {
        if (strncasecmp(word, WORDS[i].start, strlen(WORDS[i].start)) == 0) {
            return WORDS[i].value;
        }
    }
    return -1;
}

static int64_t read_words(synth_phrase phrase) {
    static const char GAPS[] = " -,*_{}.";
    int64_t total = 0;
    int64_t group = 0;
    int64_t before_joint = 0; // all that came before the last `and`
    int64_t fraction = -1;
    bool counts_cents = false;
    char *rest = nullptr;
    for (char *word = strtok_r(phrase.text, GAPS, &rest); word;
         word = strtok_r(nullptr, GAPS, &rest)) {
        int64_t value = word_value(word);
        if (isdigit((unsigned char)*word) || strstr(word, "100") || strcmp(word, "no|") == 0 ||
            strcmp(word, "xx|") == 0 || strcasecmp(word, "xx") == 0 ||
            strcasecmp(word, "no") == 0) {
            fraction = strtol(word, nullptr, 10);
        } else if (strcasecmp(word, "and") == 0 || *word == '&') {
            before_joint = total + group;
        } else if (strncasecmp(word, "cent", 4) == 0 || strncasecmp(word, "pais", 4) == 0) {
            counts_cents = true;
        } else if (value == 100) {
            group *= 100;
        } else if (value > 100) {
            total += group * value;
            group = 0;
        } else if (value >= 0) {
            group += value;
        }
    }
    total += group;
    if (fraction >= 0) {
        return total * 100 + fraction;
    }
    return counts_cents ? before_joint * 100 + total - before_joint : total * 100;
}

START_TEST(words_read_as_their_amount) {
    cr_random random = {3};
    for (int i = 0; i < 20000; i++) {
        synth_voice voice = any_voice(&random);
        int64_t cents = synth_pick_amount(voice.locale, &random);
        if (i % 2 == 0) {
            int64_t other = synth_near_miss(cents, &random);
            ck_assert(other > 0 && other != cents);
            cents = other;
        }
        synth_phrase phrase = synth_say_words(cents, voice, &random);
        if (read_words(phrase) != cents) {
            ck_abort_msg("%s is not %" PRId64 " cents", phrase.text, cents);
        }
    }
}
END_TEST

START_TEST(dates_follow_their_locale) {
    assert_text(synth_say_date_digits(20260304, SYNTH_MONTH_FIRST).text, "03042026");
    assert_text(synth_say_date_digits(20260304, SYNTH_DAY_FIRST).text, "04032026");
    assert_text(synth_say_date_digits(20260304, SYNTH_YEAR_FIRST).text, "20260304");
    cr_random random = {4};
    assert_text(strrchr(synth_say_date_year_apart(20260304, &random).text, '4'), "4 2026");
    for (int i = 0; i < 500; i++) {
        bool india = i % 2 == 0;
        synth_voice voice = {.locale = india ? CR_PAGE_INDIA : CR_PAGE_US};
        synth_phrase phrase = synth_say_date(20260321, voice, &random);
        long first = strtol(phrase.text, nullptr, 10);
        ck_assert(strstr(phrase.text, "21") && strstr(phrase.text, "26") &&
                  !strstr(phrase.text, "th"));
        ck_assert_msg(strchr(phrase.text, 'M') || first == (india ? 21 : 3) ||
                          (!india && first == 2026),
                      "%s", phrase.text);
    }
}
END_TEST

START_TEST(most_routing_numbers_pass_their_checksum) {
    cr_random random = {5};
    int passed = 0;
    for (int i = 0; i < 1000; i++) {
        synth_phrase line = synth_say_micr(CR_PAGE_US, i % 2 == 0, 1001, 123456, &random);
        const char *routing = strchr(line.text, 'T') + 1;
        ck_assert(routing[9] == 'T' && strstr(line.text, "A0000123456A"));
        int sum = 0;
        for (int k = 0; k < 9; k++) {
            sum += ("371"[k % 3] - '0') * (routing[k] - '0');
        }
        passed += sum % 10 == 0;
    }
    ck_assert(passed > 850 && passed < 970);
}
END_TEST

static void assert_sound(const synth_line *line, const cr_image *image) {
    const char *text = line->text;
    size_t length = strlen(text);
    const char *alphabet = line->kind == CR_LINE_MICR ? CR_MICR_ALPHABET : CR_WRITING_ALPHABET;
    ck_assert_msg(strspn(text, alphabet) == length && !strstr(text, "  "), "'%s'", text);
    ck_assert((length == 0) == (line->kind == CR_LINE_SIGNATURE));
    ck_assert(length == 0 || (text[0] != ' ' && text[length - 1] != ' '));
    const cr_frame *frame = &line->frame;
    ck_assert(frame->size > 3 && frame->left < frame->right);
    if (line->kind < CR_LINE_SIGNATURE) {
        ck_assert_msg(frame->left >= 0 && frame->right <= image->width && frame->middle > 0 &&
                          frame->middle < image->height,
                      "'%s' is off the image", text);
    }
    for (size_t i = 0; i < length; i++) {
        if (!(line->left[i] <= line->right[i] && line->left[i] > frame->left - frame->size &&
              line->right[i] < frame->right + frame->size)) {
            ck_abort_msg("character %zu of '%s' is out of its frame", i, text);
        }
    }
}

START_TEST(checks_have_a_line_for_each_value) {
    synth_assets *assets = open_assets();
    cr_arena arena = {};
    int kinds[CR_PAGE_KINDS] = {};
    int differing = 0;
    for (int i = 0; i < 150; i++) {
        cr_random random = cr_random_stream(6, (uint64_t)i);
        synth_sample sample;
        cr_arena_reset(&arena);
        synth_check(assets, &(synth_mix){.differ = i % 2 == 0, .blank = 0.1F, .other = 0.2F},
                    &random, &arena, &sample);
        kinds[sample.kind]++;
        int lines[CR_LINE_KINDS] = {};
        int struck[CR_LINE_KINDS] = {};
        for (int k = 0; k < sample.line_count; k++) {
            const synth_line *line = &sample.lines[k];
            assert_sound(line, &sample.image);
            ck_assert(line->kind == CR_LINE_OTHER ||
                      (sample.kind <= CR_PAGE_INDIA && lines[line->kind] == 0));
            lines[line->kind]++;
            struck[line->kind == CR_LINE_LEGAL_SECOND ? CR_LINE_LEGAL : line->kind] +=
                strchr(line->text, CR_STRUCK) != nullptr;
        }
        ck_assert_int_eq(sample.courtesy_cents > 0,
                         lines[CR_LINE_COURTESY] - struck[CR_LINE_COURTESY]);
        ck_assert_int_eq(sample.legal_cents > 0, lines[CR_LINE_LEGAL] - struck[CR_LINE_LEGAL]);
        ck_assert_int_eq(sample.date > 0, lines[CR_LINE_DATE]);
        if (sample.courtesy_cents > 0 && sample.legal_cents > 0) {
            ck_assert((sample.courtesy_cents != sample.legal_cents) == (i % 2 == 0));
            differing += i % 2 == 0;
        }
    }
    for (int kind = 0; kind < CR_PAGE_KINDS; kind++) {
        ck_assert((kinds[kind] > 0) == (kind != CR_PAGE_UPSIDE_DOWN));
    }
    ck_assert_int_gt(differing, 30);
    cr_arena_free(&arena);
    synth_assets_free(assets);
}
END_TEST

START_TEST(crops_surround_one_line_and_repeat_with_their_seed) {
    synth_assets *assets = open_assets();
    cr_arena arena = {};
    for (int i = 0; i < 700; i++) {
        synth_sample samples[2];
        cr_arena_reset(&arena);
        for (int k = 0; k < 2; k++) {
            cr_random random = cr_random_stream(7, (uint64_t)i);
            synth_crop(assets, (synth_crop_kind)(i % SYNTH_CROP_KINDS), &(synth_mix){}, &random,
                       &arena, &samples[k]);
        }
        const cr_image *image = &samples[0].image;
        const cr_frame *frame = &samples[0].lines[0].frame;
        ck_assert_int_eq(samples[0].line_count, 1);
        assert_sound(&samples[0].lines[0], image);
        ck_assert(cr_minf(frame->left, image->width - frame->right) >= 1.99F * frame->size);
        ck_assert(cr_minf(frame->middle, image->height - frame->middle) >= 1.49F * frame->size);
        ck_assert(image->width == samples[1].image.width &&
                  image->height == samples[1].image.height);
        ck_assert(memcmp(image->pixels, samples[1].image.pixels,
                         (size_t)image->width * image->height) == 0);
    }
    cr_arena_free(&arena);
    synth_assets_free(assets);
}
END_TEST

static int grey_at(const cr_image *image, const cr_frame *frame, float x, float below) {
    float y = frame->middle + below + frame->slope * (x - (frame->left + frame->right) / 2);
    return image->pixels[(int)floorf(y) * image->width + (int)floorf(x)];
}

START_TEST(lines_move_with_the_page) {
    cr_arena arena = {};
    for (int i = 0; i < 40; i++) {
        cr_arena_reset(&arena);
        synth_sample sample = {.image = cr_image_new(&arena, 600, 260, 255), .line_count = 1};
        sample.lines[0] = (synth_line){
            .frame = {100, 500, 80, 20, 0}, .text = "1", .left = {100}, .right = {500}};
        for (int y = 70; y < 90; y++) {
            memset(sample.image.pixels + y * 600 + 100, 0, 400);
        }
        cr_random random = cr_random_stream(8, (uint64_t)i);
        synth_pose(&sample, &random, &arena);
        const cr_frame *frame = &sample.lines[0].frame;
        ck_assert(sample.lines[0].left[0] == frame->left &&
                  sample.lines[0].right[0] == frame->right);
        for (int corner = 0; corner < 4; corner++) {
            float outwards = corner % 2 == 0 ? -2 : 2;
            float x = corner % 2 == 0 ? frame->left : frame->right;
            float side = corner < 2 ? -1 : 1;
            ck_assert_int_lt(
                grey_at(&sample.image, frame, x - outwards, side * (frame->size / 2 - 2)), 60);
            ck_assert_int_gt(
                grey_at(&sample.image, frame, x - outwards, side * (frame->size / 2 + 2)), 200);
            ck_assert_int_gt(grey_at(&sample.image, frame, x + outwards, 0), 200);
        }
    }
    cr_arena_free(&arena);
}
END_TEST

UNIT_MAIN(patterns_expand_to_each_choice, figures_read_as_their_amount, words_read_as_their_amount,
          dates_follow_their_locale, most_routing_numbers_pass_their_checksum,
          checks_have_a_line_for_each_value, crops_surround_one_line_and_repeat_with_their_seed,
          lines_move_with_the_page)
