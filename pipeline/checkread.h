// libcheckread: reads handwritten bank checks.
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
} checkread_item;

#ifdef __cplusplus
}
#endif

#endif
