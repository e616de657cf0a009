// libcheckread: reads handwritten bank checks. No function prints or exits. A checkread_error
// argument may be NULL, and so may the argument of a function that frees or closes.
#ifndef CHECKREAD_H
#define CHECKREAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CHECKREAD_VERSION "0.1.0"

typedef struct checkread_error checkread_error;

#ifndef CHECKREAD_ERROR_DEFINED
#define CHECKREAD_ERROR_DEFINED
struct checkread_error {
    char message[512];
};
#endif

typedef enum {
    CHECKREAD_LOCALE_AUTO,
    CHECKREAD_LOCALE_US,
    CHECKREAD_LOCALE_CA,
    CHECKREAD_LOCALE_IN
} checkread_locale;

typedef enum {
    CHECKREAD_WHOLE_CHECK,
    CHECKREAD_COURTESY,
    CHECKREAD_LEGAL,
    CHECKREAD_DATE,
    CHECKREAD_PAYEE,
    CHECKREAD_MICR,
    CHECKREAD_DIGITS,
    CHECKREAD_TEXT,
    CHECKREAD_FIELD_KINDS
} checkread_field_kind;

// All zeros is the default: whole checks, the built-in model, its own threshold, today's date.
typedef struct {
    const char *model;   // path of a model file
    const char *grammar; // path of an OpenFst text grammar, for digits or text
    const char *payees;  // path of a list of expected names, one a line
    checkread_locale locale;
    checkread_field_kind field; // the input is a crop of this field
    int today;                  // yyyymmdd, for the stale and post-dated flags
    double min_confidence;      // accept from this probability up
} checkread_options;

typedef enum {
    CHECKREAD_REVIEW,
    CHECKREAD_ACCEPT,
    CHECKREAD_SKIP, // the back of the item before
    CHECKREAD_ERROR
} checkread_decision;

// Why an item goes to review: bits of checkread_item.reasons.
enum {
    CHECKREAD_REASON_NO_CHECK = 1 << 0,
    CHECKREAD_REASON_POOR_IMAGE = 1 << 1,
    CHECKREAD_REASON_COURTESY_BLANK = 1 << 2,
    CHECKREAD_REASON_LEGAL_BLANK = 1 << 3,
    CHECKREAD_REASON_COURTESY_UNREADABLE = 1 << 4,
    CHECKREAD_REASON_LEGAL_UNREADABLE = 1 << 5,
    CHECKREAD_REASON_STRUCK_OUT = 1 << 6,
    CHECKREAD_REASON_AMOUNTS_DIFFER = 1 << 7,
    CHECKREAD_REASON_LOW_CONFIDENCE = 1 << 8,
    CHECKREAD_REASON_RECORD_DIFFERS = 1 << 9
};

// Facts for the user's own rules: bits of checkread_item.flags.
enum {
    CHECKREAD_FLAG_UNSIGNED = 1 << 0,
    CHECKREAD_FLAG_POST_DATED = 1 << 1,
    CHECKREAD_FLAG_STALE = 1 << 2,
    CHECKREAD_FLAG_ROUTING_CHECKSUM = 1 << 3,
    CHECKREAD_FLAG_MICR_AMOUNT_DIFFERS = 1 << 4,
    CHECKREAD_FLAG_RECORD_AMOUNT_DIFFERS = 1 << 5,
    CHECKREAD_FLAG_RECORD_MICR_DIFFERS = 1 << 6,
    CHECKREAD_FLAG_DUPLICATE = 1 << 7
};

enum { CHECKREAD_MAX_TEXT = 256, CHECKREAD_MAX_CANDIDATES = 4, CHECKREAD_MAX_MICR_PART = 64 };

// In pixels of the source image.
typedef struct {
    int x, y, width, height;
} checkread_box;

typedef struct {
    bool present; // false where the field is blank or absent; the rest is then zero
    bool accepted;
    double confidence;
    checkread_box box;
    char value[CHECKREAD_MAX_TEXT]; // "1234.56", "2026-03-14"; empty if the ink gives no value
    char text[CHECKREAD_MAX_TEXT];  // as written, in UTF-8
} checkread_field;

// A part that the line does not have is empty.
typedef struct {
    char routing[CHECKREAD_MAX_MICR_PART], on_us[CHECKREAD_MAX_MICR_PART];
    char account[CHECKREAD_MAX_MICR_PART], serial[CHECKREAD_MAX_MICR_PART];
    char amount[CHECKREAD_MAX_MICR_PART]; // "1234.56"
} checkread_micr_parts;

typedef struct {
    int64_t cents;
    double confidence;
} checkread_amount;

// What a cash letter says of the check whose image was read.
typedef struct {
    bool present;
    int64_t cents;                          // -1 where the record holds no number
    char micr[CHECKREAD_MAX_TEXT];          // less the amount; '?' where the bank's reader failed
    char sequence[CHECKREAD_MAX_MICR_PART]; // the bank's number for the item
} checkread_record;

typedef struct {
    int item; // counts from 1 within a source
    checkread_decision decision;
    unsigned reasons, flags;
    checkread_error error;   // with CHECKREAD_ERROR
    checkread_locale locale; // AUTO where no check was found
    // amounts[0] is the amount read, and the others are the runners-up. None: no amount was read.
    int amount_count;
    checkread_amount amounts[CHECKREAD_MAX_CANDIDATES];
    checkread_field fields[CHECKREAD_FIELD_KINDS]; // by kind; [CHECKREAD_WHOLE_CHECK] is unused
    checkread_micr_parts micr;
    checkread_field signature;
    // The check's top left, top right, bottom right and bottom left as it reads, each x then y.
    float corners[4][2];
    int page; // the image that the boxes refer to, from 1; a page may hold several items
    checkread_record record;
} checkread_item;

// The names that the JSON output uses. `reason` and `flag` are one bit each. NULL for other values.
const char *checkread_decision_name(checkread_decision decision);
const char *checkread_locale_name(checkread_locale locale);
const char *checkread_field_name(checkread_field_kind field);
const char *checkread_reason_name(unsigned reason);
const char *checkread_flag_name(unsigned flag);

// A model with its options. Any number of threads may read with one reader at once.
typedef struct checkread_reader checkread_reader;

// `options` may be NULL for the defaults. Returns NULL if a file that they name is unusable.
checkread_reader *checkread_open(const checkread_options *options, checkread_error *error);
void checkread_close(checkread_reader *reader);

typedef struct {
    int count;
    checkread_item *items;
} checkread_result;

// Reads every item of an image, a PDF or a cash letter. False, with an empty result, if the input
// cannot be opened or memory runs out. A page that cannot be decoded is a CHECKREAD_ERROR item.
bool checkread_read_file(checkread_reader *reader, const char *path, checkread_result *result,
                         checkread_error *error);
bool checkread_read_memory(checkread_reader *reader, const void *bytes, size_t size,
                           checkread_result *result, checkread_error *error);
void checkread_result_free(checkread_result *result);

// The streaming form, for long sources and for reading one source on several threads:
//
//     checkread_sequence sequence = {0};
//     while (checkread_source_next(source, entry)) {
//         checkread_entry_read(entry, reader, false);                   // the work: on any thread
//         int count = checkread_entry_finish(entry, &sequence, &items); // in the source's order
//     }
//
// A source or an entry is used by one thread at a time.
typedef struct checkread_source checkread_source;
// Holds one page, or one check of a cash letter. It is made once and filled many times.
typedef struct checkread_entry checkread_entry;

// These return NULL where the input is unreadable, empty or of no supported format.
checkread_source *checkread_source_open(const char *path, checkread_error *error);
// The descriptor stays the caller's to close.
checkread_source *checkread_source_open_descriptor(int descriptor, checkread_error *error);
// `bytes` are not copied, and must last until the source's entries have been read.
checkread_source *checkread_source_open_memory(const void *bytes, size_t size,
                                               checkread_error *error);
// Entries that it has filled can still be read.
void checkread_source_close(checkread_source *source);

// NULL if memory runs out.
checkread_entry *checkread_entry_new(void);
void checkread_entry_free(checkread_entry *entry);

// Fills `entry`, cheaply, in place of what it held. False after the last one.
bool checkread_source_next(checkread_source *source, checkread_entry *entry);
// Call once for each filling. A failure becomes a CHECKREAD_ERROR item.
void checkread_entry_read(checkread_entry *entry, checkread_reader *reader, bool with_pictures);

// What the entries so far mean for the next one. All zeros at the start of each source.
typedef struct {
    int items;
    int fronts; // on the last page, and still without a back
} checkread_sequence;

// Numbers the items of an entry that was read, and pairs backs with fronts. Returns how many there
// are, at least 1. They belong to the entry until it is filled again.
int checkread_entry_finish(checkread_entry *entry, checkread_sequence *sequence,
                           checkread_item **items);

// A check as a person wants to see it: upright, straight and of a size for a screen.
typedef struct {
    uint8_t *jpeg;
    size_t size;
    int width, height;
    checkread_box boxes[CHECKREAD_FIELD_KINDS]; // in this picture; all zeros for an absent field
} checkread_picture;

// Of the entry's item `index`, from 0, and lasting as long. NULL where there is none.
const checkread_picture *checkread_entry_picture(const checkread_entry *entry, int index);

#ifdef __cplusplus
}
#endif

#endif
