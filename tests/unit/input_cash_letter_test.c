#include "base/common.h"
#include "pipeline/input/records.h"
#include "tests/unit/input_support.h"

#include <iconv.h>
#include <stdio.h>
#include <unistd.h>

static cr_arena arena;

enum { CHECKS = 3, FIRST_CENTS = 123456, MOST_BYTES = 16 << 10, MOST_ENTRIES = 8 };

typedef struct {
    cr_framing framing;
    cr_encoded file;
    cr_image fronts[CHECKS];
    size_t starts[CHECKS + 1]; // of each check's records, and of what follows the last
} letter;

static const cr_framing FRAMINGS[] = {{.ebcdic = true},
                                      {.ebcdic = false},
                                      {.by_lines = true},
                                      {.ebcdic = true, .by_lines = true},
                                      {.little_endian = true}};

static void put_record(letter *self, const char *text, cr_encoded image) {
    char padded[256];
    size_t text_size = (size_t)snprintf(padded, sizeof padded, "%-80s", text);
    uint8_t *end = self->file.bytes + self->file.size;
    for (int i = 0; i < 4 && !self->framing.by_lines; i++) {
        *end++ =
            (uint8_t)((text_size + image.size) >> 8 * (self->framing.little_endian ? i : 3 - i));
    }
    iconv_t converter = iconv_open(self->framing.ebcdic ? "IBM037" : "ASCII", "ASCII");
    size_t room = text_size;
    iconv(converter, &(char *){padded}, &(size_t){text_size}, &(char *){(char *)end}, &room);
    iconv_close(converter);
    end += text_size;
    if (image.size) {
        end = mempcpy(end, image.bytes, image.size);
    }
    if (self->framing.by_lines) {
        end = mempcpy(end, "\r\n", 2);
    }
    self->file.size = (size_t)(end - self->file.bytes);
}

static void put_text(letter *self, const char *text) {
    put_record(self, text, (cr_encoded){});
}

static void put_view(letter *self, int side, const cr_image *image) {
    char text[256];
    snprintf(text, sizeof text, "%-31s%d", "501", side);
    put_text(self, text);
    cr_encoded file = encoded_as(CR_ENCODE_TIFF, image, &arena);
    snprintf(text, sizeof text, "%-101s0003key2    sg%7zu", "52", file.size);
    put_record(self, text, file);
}

// A deposit ticket, the checks (the second with its back first), and a return.
static letter letter_in(cr_framing framing) {
    letter self = {.framing = framing, .file.bytes = cr_arena_take(&arena, MOST_BYTES)};
    cr_image other = blotted(&arena, 20, 10, true, 99);
    put_text(&self, "0103T");
    put_text(&self, "10");
    put_text(&self, "20");
    put_text(&self, "61");
    put_view(&self, 0, &other);
    for (int i = 0; i < CHECKS; i++) {
        char text[81];
        self.starts[i] = self.file.size;
        self.fronts[i] = blotted(&arena, 30 + i, 12, true, i);
        snprintf(text, sizeof text, "25%15s 123456780%20s%010d%-15d", i ? "" : "1001",
                 "00-12*45/ 77", FIRST_CENTS + i, 900 + i);
        put_text(&self, text);
        put_text(&self, "26");
        put_view(&self, i == 1, i == 1 ? &other : &self.fronts[i]);
        put_view(&self, i != 1, i == 1 ? &self.fronts[i] : &other);
    }
    self.starts[CHECKS] = self.file.size;
    put_text(&self, "31");
    put_view(&self, 0, &other);
    put_text(&self, "700004000000370371");
    put_text(&self, "90");
    put_text(&self, "99");
    return self;
}

typedef struct {
    int count, failures;
    bool right[MOST_ENTRIES]; // has the image and amount of the check with its number
    cr_record first;
    cr_error error; // the last
} outcome;

static outcome read_source(cr_source *source, const letter *self) {
    ck_assert_ptr_nonnull(source);
    outcome seen = {};
    cr_arena_mark mark = cr_arena_here(&arena);
    for (cr_entry entry; cr_source_next(source, &entry); cr_entry_release(&entry)) {
        int i = seen.count++;
        ck_assert(entry.number == seen.count && i < MOST_ENTRIES);
        seen.first = i == 0 ? entry.record : seen.first;
        cr_scan scan;
        if (!cr_entry_decode(&entry, &arena, &scan, &seen.error)) {
            seen.failures++;
        } else if (i < CHECKS && scan.image.width == self->fronts[i].width) {
            seen.right[i] = entry.record.cents == FIRST_CENTS + i;
        }
    }
    cr_source_close(source);
    cr_arena_rewind(&arena, mark);
    return seen;
}

static outcome read_letter(const letter *self, cr_encoded file) {
    return read_source(cr_source_open_memory(file.bytes, file.size, nullptr), self);
}

static outcome read_piped(const letter *self) {
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    ck_assert_int_eq(write(ends[1], self->file.bytes, self->file.size), self->file.size);
    close(ends[1]);
    outcome seen = read_source(cr_source_open_descriptor(ends[0], nullptr), self);
    close(ends[0]);
    return seen;
}

START_TEST(checks_come_with_their_fronts_and_records) {
    for (int trial = 0; trial < 2 * CR_COUNT(FRAMINGS); trial++) {
        letter self = letter_in(FRAMINGS[trial / 2]);
        outcome seen = trial % 2 ? read_piped(&self) : read_letter(&self, self.file);
        ck_assert_int_eq(seen.count, CHECKS);
        ck_assert(seen.right[0] && seen.right[1] && seen.right[2]);
        ck_assert_str_eq(seen.first.micr, "U1001UT123456780T00D12?45U77");
        ck_assert_str_eq(seen.first.routing, "123456780");
        ck_assert_str_eq(seen.first.sequence, "900");
    }
}

START_TEST(a_damaged_check_costs_only_itself) {
    cr_random random = {1};
    for (int framing = 0; framing < CR_COUNT(FRAMINGS); framing++) {
        letter self = letter_in(FRAMINGS[framing]);
        for (int hit = 0; hit < CHECKS; hit++) {
            // In a file of lines, the last two bytes are also the start of the next check.
            for (size_t at = self.starts[hit]; at < self.starts[hit + 1] - 2; at++) {
                uint8_t original = self.file.bytes[at];
                self.file.bytes[at] ^= (uint8_t)(0x80 | cr_below(&random, 128));
                outcome seen = read_letter(&self, self.file);
                self.file.bytes[at] = original;
                for (int i = 0; i < CHECKS; i++) {
                    ck_assert_msg(i == hit || seen.right[i],
                                  "framing %d: byte %zu of check %d cost check %d: %s", framing,
                                  at - self.starts[hit], hit, i, seen.error.message);
                }
                ck_assert(seen.count == CHECKS || seen.failures > 0);
            }
        }
    }
}

START_TEST(a_cut_off_letter_says_so) {
    for (int framing = 0; framing < CR_COUNT(FRAMINGS); framing++) {
        letter self = letter_in(FRAMINGS[framing]);
        for (size_t size = 12; size < self.file.size - 80; size += 7) {
            outcome seen = read_letter(&self, (cr_encoded){self.file.bytes, size});
            ASSERT_MENTIONS(seen.error, "cut off");
            for (int i = 0; i < CHECKS; i++) {
                ck_assert(seen.right[i] || size < self.starts[i + 1]);
            }
        }
    }
}

START_TEST(a_check_that_is_gone_is_missed) {
    letter self = letter_in(FRAMINGS[0]);
    size_t size = self.starts[3] - self.starts[2];
    outcome seen = read_letter(&self, spliced(self.file, self.starts[2], size, "", 0, &arena));
    ASSERT_MENTIONS(seen.error, "should have 4 items, and has 3");

    memset(self.file.bytes + self.starts[2], 0, size);
    seen = read_letter(&self, self.file);
    ck_assert(seen.right[0] && seen.right[1]);
    ASSERT_MENTIONS(seen.error, "a check may be lost");
}

START_TEST(odd_letters_get_their_cause) {
    letter self = letter_in(FRAMINGS[1]);
    cr_encoded padded = spliced(self.file, self.file.size, 0, "\x1a\0\0\0\0\0\0\0", 8, &arena);
    ck_assert_int_eq(read_letter(&self, padded).failures, 0);

    self.file.bytes[self.starts[0] + 3 * 84] = 0x7f; // the length of the front's image record
    outcome seen = read_letter(&self, self.file);
    ck_assert(seen.count == CHECKS && seen.right[1] && seen.right[2]);
    ASSERT_MENTIONS(seen.error, "limit of 16 MB");

    self.file.size = self.starts[0] + 84;
    put_text(&self, "99");
    assert_refused(self.file, "no front image");
    self.file.size = self.starts[0];
    put_text(&self, "99");
    assert_refused(self.file, "holds no checks");
}

UNIT_MAIN(checks_come_with_their_fronts_and_records, a_damaged_check_costs_only_itself,
          a_cut_off_letter_says_so, a_check_that_is_gone_is_missed, odd_letters_get_their_cause)
