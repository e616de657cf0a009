// A record is believed only if another record, or the end of the input, follows where it says that
// it ends. A damaged length therefore cannot swallow the checks behind it: the reader moves on a
// byte at a time until two records in a row look sound.
#include "pipeline/input/records.h"

#include "base/common.h"
#include "pipeline/input/limits.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH_BYTES = 4, TYPE_BYTES = 2, READ_AHEAD_BYTES = 4096 };
// Some writers drop trailing spaces, and user records (68) have no fixed length.
enum { SHORTEST_RECORD_BYTES = 12, LONGEST_LINE_BYTES = 1024, LONGEST_TEXT_RECORD_BYTES = 4096 };
enum { EBCDIC_ZERO = 0xf0, EBCDIC_NEWLINE = 0x15, EBCDIC_LINE_FEED = 0x25 };
enum { EBCDIC_T = 0xe3, EBCDIC_P = 0xd7 };
enum { KEY_LENGTH_OFFSET = 101 }; // in an image record

static const uint8_t TYPES[] = {1,  10, 20, 25, 26, 27, 28, 31, 32, 33, 34, 35, 40, 41,
                                50, 52, 54, 55, 56, 61, 62, 64, 68, 70, 75, 85, 90, 99};

static int digit_of(uint8_t byte, bool ebcdic) {
    int digit = byte - (ebcdic ? EBCDIC_ZERO : '0');
    return digit >= 0 && digit <= 9 ? digit : -1;
}

// 0 where it is none of the standard's.
static int type_of(const uint8_t *bytes, bool ebcdic) {
    int tens = digit_of(bytes[0], ebcdic);
    int ones = digit_of(bytes[1], ebcdic);
    int type = 10 * tens + ones;
    return tens >= 0 && ones >= 0 && memchr(TYPES, type, sizeof TYPES) ? type : 0;
}

static uint32_t length_of(const uint8_t *bytes, bool little_endian) {
    uint32_t length = 0;
    for (int i = 0; i < LENGTH_BYTES; i++) {
        length = length << 8 | bytes[little_endian ? LENGTH_BYTES - 1 - i : i];
    }
    return length;
}

// A file header gives its type, a standard level of two digits, and T for test or P for production.
static bool is_file_header(const uint8_t *bytes, bool ebcdic) {
    return type_of(bytes, ebcdic) == CR_RECORD_FILE_HEADER && digit_of(bytes[2], ebcdic) >= 0 &&
           digit_of(bytes[3], ebcdic) >= 0 &&
           (bytes[4] == (ebcdic ? EBCDIC_T : 'T') || bytes[4] == (ebcdic ? EBCDIC_P : 'P'));
}

bool cr_framing_of(const uint8_t *head, size_t size, cr_framing *framing) {
    if (size < SHORTEST_RECORD_BYTES) {
        return false;
    }
    *framing = (cr_framing){.ebcdic = head[0] == EBCDIC_ZERO, .by_lines = true};
    if (is_file_header(head, framing->ebcdic)) {
        return true;
    }
    *framing = (cr_framing){.ebcdic = head[LENGTH_BYTES] == EBCDIC_ZERO, .little_endian = head[0]};
    uint32_t length = length_of(head, framing->little_endian);
    return length >= SHORTEST_RECORD_BYTES && length <= UINT8_MAX &&
           type_of(head + LENGTH_BYTES, framing->ebcdic) == CR_RECORD_FILE_HEADER;
}

int64_t cr_padded_number(const char *text, int count) {
    int i = 0;
    while (i < count && text[i] == ' ') {
        i++;
    }
    int64_t number = 0;
    for (; i < count && text[i] >= '0' && text[i] <= '9'; i++) {
        number = 10 * number + (text[i] - '0');
    }
    while (i < count && text[i] == ' ') {
        i++;
    }
    return i == count ? number : -1;
}

static bool reserve(cr_records *records, size_t bytes) {
    if (bytes > records->window_capacity) {
        uint8_t *larger = realloc(records->window, 2 * bytes);
        if (!larger) {
            records->failure = ENOMEM;
            return false;
        }
        records->window = larger;
        records->window_capacity = 2 * bytes;
    }
    return true;
}

static void fill_from_store(cr_records *records, uint64_t offset, size_t count) {
    records->window_start = offset;
    records->window_size = 0;
    if (reserve(records, count + READ_AHEAD_BYTES)) {
        cr_cursor cursor = cr_cursor_over(records->store);
        cursor.position = offset;
        records->window_size = cr_cursor_read(&cursor, records->window, count + READ_AHEAD_BYTES);
        records->failure = cursor.read_errno;
    }
}

// A pipe cannot go back, so the window keeps everything from the current record on.
static void fill_from_pipe(cr_records *records, uint64_t end) {
    size_t passed = (size_t)(records->position - records->window_start);
    if (passed <= records->window_size && 2 * passed >= records->window_size) {
        records->window_size -= passed;
        records->window_start += passed;
        memmove(records->window, records->window + passed, records->window_size);
    }
    size_t wanted = (size_t)(end - records->window_start) - records->window_size;
    if (records->pipe >= 0 && reserve(records, records->window_size + wanted)) {
        ssize_t got = cr_read_fully(records->pipe, records->window + records->window_size, wanted);
        records->failure = got < 0 ? errno : 0;
        records->window_size += got < 0 ? 0 : (size_t)got;
        records->pipe = got == (ssize_t)wanted ? records->pipe : -1;
    }
}

// Up to `*count` bytes at `offset`, good until the next call. Fewer means that the input ends.
static const uint8_t *peek_up_to(cr_records *records, uint64_t offset, size_t *count) {
    bool held = offset >= records->window_start &&
                offset + *count <= records->window_start + records->window_size;
    if (!held && !records->failure) {
        if (records->store) {
            fill_from_store(records, offset, *count);
        } else {
            fill_from_pipe(records, offset + *count + READ_AHEAD_BYTES);
        }
    }
    uint64_t end = records->window_start + records->window_size;
    if (offset < records->window_start || offset >= end) {
        *count = 0;
        return records->window;
    }
    *count = end - offset < *count ? (size_t)(end - offset) : *count;
    return records->window + (offset - records->window_start);
}

// nullptr where the input ends too soon.
static const uint8_t *peek(cr_records *records, uint64_t offset, size_t count) {
    size_t got = count;
    const uint8_t *bytes = peek_up_to(records, offset, &got);
    return got == count ? bytes : nullptr;
}

static void read_text(cr_records *records, uint64_t offset, size_t count, char *text) {
    const uint8_t *bytes = peek_up_to(records, offset, &count);
    for (size_t i = 0; i < count; i++) {
        text[i] = records->ascii[bytes[i]];
    }
}

static bool is_line_end(const cr_records *records, uint8_t byte) {
    return byte == '\n' || byte == '\r' ||
           (records->framing.ebcdic && (byte == EBCDIC_NEWLINE || byte == EBCDIC_LINE_FEED));
}

static uint64_t past_line_ends(cr_records *records, uint64_t offset) {
    for (int i = 0; records->framing.by_lines && i < 2; i++) {
        const uint8_t *byte = peek(records, offset, 1);
        offset += byte && is_line_end(records, *byte);
    }
    return offset;
}

static size_t prefix_bytes(const cr_records *records) {
    return records->framing.by_lines ? 0 : LENGTH_BYTES;
}

// The type of the record that seems to start at `offset`, or 0.
static int type_at(cr_records *records, uint64_t offset) {
    const uint8_t *bytes = peek(records, offset, prefix_bytes(records) + TYPE_BYTES);
    if (!bytes) {
        return 0;
    }
    int type = type_of(bytes + prefix_bytes(records), records->framing.ebcdic);
    if (records->framing.by_lines) {
        return type;
    }
    uint32_t length = length_of(bytes, records->framing.little_endian);
    uint32_t longest = type == CR_RECORD_IMAGE_DATA || type == 64 || type == 68
                           ? CR_MAX_RECORD_BYTES
                           : LONGEST_TEXT_RECORD_BYTES;
    return length >= SHORTEST_RECORD_BYTES && length <= longest ? type : 0;
}

// Whether the input reaches `end`, and a record or too little for one follows.
static bool is_boundary(cr_records *records, uint64_t end) {
    if (!peek(records, end - 1, 1)) {
        return false;
    }
    uint64_t next = past_line_ends(records, end);
    return type_at(records, next) || !peek(records, next, prefix_bytes(records) + TYPE_BYTES);
}

// An image record has a key, a signature and the image, each after its length.
static bool locate_image(cr_records *records, uint64_t body, cr_framed_record *record) {
    static const int LENGTH_DIGITS[] = {4, 5, 7};
    uint64_t offset = body + KEY_LENGTH_OFFSET;
    int64_t length = 0;
    for (int i = 0; i < CR_COUNT(LENGTH_DIGITS); i++) {
        char digits[8] = {};
        offset += (uint64_t)length;
        read_text(records, offset, (size_t)LENGTH_DIGITS[i], digits);
        length = cr_padded_number(digits, LENGTH_DIGITS[i]);
        if (length < 0) {
            return false;
        }
        offset += (uint64_t)LENGTH_DIGITS[i];
    }
    record->image_offset = offset;
    record->image_size = (uint64_t)length;
    return true;
}

// Where the record's framing says that it ends. A text record with no line end is of standard size.
static uint64_t framed_end(cr_records *records, uint64_t offset) {
    if (!records->framing.by_lines) {
        const uint8_t *bytes = peek(records, offset, LENGTH_BYTES);
        return offset + LENGTH_BYTES +
               (bytes ? length_of(bytes, records->framing.little_endian) : 0);
    }
    size_t count = LONGEST_LINE_BYTES;
    const uint8_t *bytes = peek_up_to(records, offset, &count);
    for (size_t i = 0; i < count; i++) {
        if (is_line_end(records, bytes[i])) {
            return offset + i;
        }
    }
    return offset + (count < CR_RECORD_TEXT_BYTES ? count : CR_RECORD_TEXT_BYTES);
}

// Measures the record at the current position, and returns its end, or 0 if it is none. A record
// of the usual size, or whose two lengths agree, needs no witness behind it unless `wary`.
static uint64_t measure(cr_records *records, bool wary, cr_framed_record *record) {
    uint64_t offset = records->position;
    uint64_t body = offset + prefix_bytes(records);
    *record = (cr_framed_record){.offset = offset, .type = type_at(records, offset)};
    if (!record->type) {
        return 0;
    }
    uint64_t end = framed_end(records, offset);
    bool evident = end - body == CR_RECORD_TEXT_BYTES ||
                   (record->type == CR_RECORD_FILE_CONTROL && end - body < CR_RECORD_TEXT_BYTES);
    if (record->type == CR_RECORD_IMAGE_DATA) {
        bool located = locate_image(records, body, record);
        uint64_t image_end = record->image_offset + record->image_size;
        evident =
            located && (records->framing.by_lines ? past_line_ends(records, image_end) > image_end
                                                  : image_end == end);
        if (located &&
            (records->framing.by_lines || (image_end < end && is_boundary(records, image_end)))) {
            end = image_end;
        } else if (!located || image_end > end) {
            return 0;
        }
    }
    if (end - body < SHORTEST_RECORD_BYTES) {
        return 0;
    }
    bool sound =
        evident && !wary ? peek(records, end - 1, 1) != nullptr : is_boundary(records, end);
    if (!sound) {
        return 0;
    }
    memset(record->text, ' ', sizeof record->text);
    read_text(records, body, end - body < sizeof record->text ? end - body : sizeof record->text,
              record->text);
    return end;
}

static bool claims_too_much(cr_records *records) {
    const uint8_t *bytes = peek(records, records->position, LENGTH_BYTES + TYPE_BYTES);
    return bytes && !records->framing.by_lines &&
           type_of(bytes + LENGTH_BYTES, records->framing.ebcdic) &&
           length_of(bytes, records->framing.little_endian) > CR_MAX_RECORD_BYTES;
}

// Moves on by at least a byte, to where a record's type follows a length or a line end. False at
// the end of the input.
static bool move_to_candidate(cr_records *records) {
    size_t type_offset = 1 + prefix_bytes(records);
    bool ebcdic = records->framing.ebcdic;
    for (;;) {
        size_t count = READ_AHEAD_BYTES;
        const uint8_t *bytes = peek_up_to(records, records->position, &count);
        if (count < type_offset + TYPE_BYTES) {
            records->position += count;
            return false;
        }
        size_t places = count - type_offset - 1;
        for (size_t i = 0; i < places; i++) {
            if (digit_of(bytes[i + type_offset], ebcdic) >= 0 &&
                type_of(bytes + i + type_offset, ebcdic) &&
                (!records->framing.by_lines || is_line_end(records, bytes[i]))) {
                records->position += i + 1;
                return true;
            }
        }
        records->position += places;
    }
}

cr_framed_record cr_records_next(cr_records *records) {
    cr_framed_record record = {.state = CR_FRAME_END, .offset = records->position};
    for (uint64_t next; (next = past_line_ends(records, records->position)) != records->position;) {
        records->position = next;
    }
    if (!peek(records, records->position, 1)) {
        return record;
    }
    uint64_t end = measure(records, false, &record);
    if (end) {
        records->position = end;
        return record;
    }
    cr_framed_record damaged = {.state = CR_FRAME_DAMAGED,
                                .offset = records->position,
                                .too_large = claims_too_much(records)};
    while (move_to_candidate(records) && !measure(records, true, &record)) {
    }
    return damaged;
}

cr_store *cr_records_image(cr_records *records, const cr_framed_record *record, uint64_t *offset,
                           cr_error *error) {
    if (records->store) {
        *offset = record->image_offset;
        return cr_store_share(records->store);
    }
    *offset = 0;
    // Measuring the record has brought all of it into the window.
    return cr_store_copying(records->window + (record->image_offset - records->window_start),
                            record->image_size, error);
}

static bool fill_ascii_table(cr_records *records, cr_error *error) {
    char bytes[sizeof records->ascii];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = records->ascii[i] = (char)i;
    }
    if (!records->framing.ebcdic) {
        return true;
    }
    iconv_t converter = iconv_open("ISO-8859-1", "IBM037");
    if ((intptr_t)converter == -1) {
        return cr_fail_errno(error, "cannot convert EBCDIC", errno);
    }
    char *from = bytes;
    char *to = records->ascii;
    size_t from_left = sizeof bytes;
    size_t to_left = sizeof bytes;
    iconv(converter, &from, &from_left, &to, &to_left); // the two sets have the same characters
    iconv_close(converter);
    return true;
}

bool cr_records_open(cr_records *records, cr_store *store, int pipe, const uint8_t *head,
                     size_t size, cr_error *error) {
    *records = (cr_records){.store = store ? cr_store_share(store) : nullptr, .pipe = pipe};
    if (!cr_framing_of(head, size, &records->framing)) {
        return cr_fail(error, "the file is no cash letter");
    }
    if (!reserve(records, size)) {
        return cr_fail(error, "out of memory");
    }
    memcpy(records->window, head, size);
    records->window_size = size;
    return fill_ascii_table(records, error);
}

void cr_records_close(cr_records *records) {
    cr_store_release(records->store);
    free(records->window);
    *records = (cr_records){};
}
