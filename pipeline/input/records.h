// The records of a cash letter (X9.37, X9.100-187), one at a time from a store or a pipe.
#ifndef PIPELINE_INPUT_RECORDS_H
#define PIPELINE_INPUT_RECORDS_H

#include "pipeline/input/store.h"

enum { CR_RECORD_TEXT_BYTES = 80 };

typedef enum {
    CR_RECORD_FILE_HEADER = 1,
    CR_RECORD_BUNDLE_HEADER = 20,
    CR_RECORD_CHECK = 25,
    CR_RECORD_RETURN = 31,
    CR_RECORD_IMAGE_DETAIL = 50,
    CR_RECORD_IMAGE_DATA = 52,
    CR_RECORD_DEPOSIT = 61,
    CR_RECORD_CREDIT = 62,
    CR_RECORD_BUNDLE_CONTROL = 70,
    CR_RECORD_FILE_CONTROL = 99
} cr_record_type;

typedef struct {
    bool ebcdic;
    bool by_lines;      // and not after a 4-byte length
    bool little_endian; // against the standard
} cr_framing;

// False if `head` is not the start of a cash letter.
bool cr_framing_of(const uint8_t *head, size_t size, cr_framing *framing);

typedef struct {
    cr_framing framing;
    char ascii[256]; // of each byte
    cr_store *store; // nullptr for a pipe
    int pipe;
    int failure; // an errno, after which the input seems to end
    uint64_t position;
    // The bytes from `window_start` on.
    uint8_t *window;
    uint64_t window_start;
    size_t window_size, window_capacity;
} cr_records;

typedef enum { CR_FRAME_WHOLE, CR_FRAME_DAMAGED, CR_FRAME_END } cr_frame_state;

typedef struct {
    cr_frame_state state;
    uint64_t offset;
    bool too_large; // why it is damaged
    int type;
    char text[CR_RECORD_TEXT_BYTES];   // the record's start in ASCII, padded with spaces
    uint64_t image_offset, image_size; // in an image record
} cr_framed_record;

// Reads from `store`, which it shares, or if that is nullptr, from `head` and then `pipe`.
bool cr_records_open(cr_records *records, cr_store *store, int pipe, const uint8_t *head,
                     size_t size, cr_error *error);
// Takes all zeros too.
void cr_records_close(cr_records *records);

// A stretch that is no record comes as one damaged record, up to the next that looks sound.
cr_framed_record cr_records_next(cr_records *records);
// A store with the image of the record just read, and where in it that starts; or nullptr.
cr_store *cr_records_image(cr_records *records, const cr_framed_record *record, uint64_t *offset,
                           cr_error *error);

// The number in `count` characters, which spaces may pad: 0 if all do, -1 if it is none.
int64_t cr_padded_number(const char *text, int count);

#endif
