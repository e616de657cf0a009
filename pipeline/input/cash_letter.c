// A check is a record 25 and the image views behind it, of which the first front is read. Returns
// and deposit tickets are passed over with their images. Damage is charged to the check that it
// hits, and that check keeps its number. What can be charged to none comes as one more failed entry
// at the end, so that no check is ever lost in silence.
#include "pipeline/input/cash_letter.h"

#include "pipeline/input/limits.h"

#include <stdio.h>

// Positions count from 1, as in the standard.
typedef struct {
    int first, last;
} field;

static const field AUXILIARY_ON_US = {3, 17}, PROCESSING_CODE = {18, 18}, ROUTING = {19, 27},
                   ON_US = {28, 47}, CHECK_CENTS = {48, 57}, SEQUENCE = {58, 72};
static const field RETURN_CENTS = {32, 41}, VIEW_SIDE = {32, 32};
static const field BUNDLE_ITEMS = {3, 6}, BUNDLE_CENTS = {7, 18};

static int64_t number_in(const cr_framed_record *record, field where) {
    return cr_padded_number(record->text + where.first - 1, where.last - where.first + 1);
}

// Records write the on-us symbol as a slash and the dash symbol as a hyphen.
static void copy_micr(const cr_framed_record *record, field where, char *out) {
    for (int i = where.first - 1; i < where.last; i++) {
        char letter = record->text[i];
        if (letter >= '0' && letter <= '9') {
            *out++ = letter;
        } else if (letter == '/' || letter == '-') {
            *out++ = letter == '/' ? 'U' : 'D';
        } else if (letter != ' ') {
            *out++ = '?';
        }
    }
    *out = '\0';
}

static cr_record parse_check(const cr_framed_record *record) {
    cr_record check = {.present = true, .cents = number_in(record, CHECK_CENTS)};
    if (memcmp(record->text + CHECK_CENTS.first - 1, "          ", 10) == 0) {
        check.cents = -1;
    }
    char code[2];
    copy_micr(record, AUXILIARY_ON_US, check.auxiliary_on_us);
    copy_micr(record, PROCESSING_CODE, code);
    copy_micr(record, ROUTING, check.routing);
    copy_micr(record, ON_US, check.on_us);
    char *sequence = check.sequence;
    for (int i = SEQUENCE.first - 1; i < SEQUENCE.last; i++) {
        if (record->text[i] > ' ' && record->text[i] <= '~') {
            *sequence++ = record->text[i];
        }
    }
    const char *around_auxiliary = check.auxiliary_on_us[0] ? "U" : "";
    const char *around_routing = check.routing[0] ? "T" : "";
    char micr[sizeof check.micr] = {};
    snprintf(micr, sizeof micr, "%s%.15s%s%.1s%s%.9s%s%.20s", around_auxiliary,
             check.auxiliary_on_us, around_auxiliary, code, around_routing, check.routing,
             around_routing, check.on_us);
    memcpy(check.micr, micr, sizeof micr);
    return check;
}

static cr_framed_record next_record(cr_cash_letter *letter) {
    if (letter->holding) {
        letter->holding = false;
        return letter->held;
    }
    return cr_records_next(&letter->records);
}

static void hold(cr_cash_letter *letter, const cr_framed_record *record) {
    letter->held = *record;
    letter->holding = true;
}

// Addenda, image views and user records; anything else ends the item.
static bool belongs_to_item(int type) {
    return (type > CR_RECORD_CHECK && type < CR_RECORD_DEPOSIT && type != CR_RECORD_RETURN) ||
           (type > CR_RECORD_CREDIT && type < CR_RECORD_BUNDLE_CONTROL);
}

static bool is_front_view(const cr_framed_record *record) {
    return record->type == CR_RECORD_IMAGE_DETAIL && record->text[VIEW_SIDE.first - 1] != '1';
}

static void describe_damage(const cr_framed_record *record, cr_error *error) {
    unsigned long long offset = record->offset;
    if (record->too_large) {
        cr_fail(error, "the cash letter's record at byte %llu is over the limit of %d MB", offset,
                CR_MAX_RECORD_BYTES >> 20);
    } else {
        cr_fail(error, "the cash letter is damaged at byte %llu", offset);
    }
}

// For when the input has ended. False if it did so where it should.
static bool describe_early_end(cr_cash_letter *letter, cr_error *error) {
    letter->ended = true;
    if (letter->records.failure) {
        cr_fail_errno(error, "cannot read", letter->records.failure);
    } else if (!letter->closed) {
        cr_fail(error, "the cash letter is cut off after %llu bytes",
                (unsigned long long)letter->records.position);
    }
    return letter->records.failure || !letter->closed;
}

static bool find_front(cr_cash_letter *letter, cr_entry *entry) {
    for (bool front = false;;) {
        cr_framed_record record = next_record(letter);
        if (record.state == CR_FRAME_DAMAGED) {
            describe_damage(&record, &entry->error);
            record = next_record(letter);
            if (record.state != CR_FRAME_END) {
                hold(letter, &record);
                return false;
            }
        }
        if (record.state == CR_FRAME_END) {
            describe_early_end(letter, &entry->error);
            return false;
        }
        if (!belongs_to_item(record.type)) {
            hold(letter, &record);
            return cr_fail(&entry->error, "the cash letter has no front image of this check");
        }
        if (record.type == CR_RECORD_IMAGE_DETAIL) {
            front = is_front_view(&record);
        } else if (record.type == CR_RECORD_IMAGE_DATA && front && record.image_size > 0) {
            entry->place.size = record.image_size;
            entry->place.store =
                cr_records_image(&letter->records, &record, &entry->place.offset, &entry->error);
            return entry->place.store;
        }
    }
}

static void count_item(cr_cash_letter *letter, int64_t cents) {
    letter->bundle_items++;
    letter->bundle_cents += cents > 0 ? cents : 0;
}

// Banks differ in what they count, so only a shortfall in both items and money means a loss.
static void check_bundle(cr_cash_letter *letter, const cr_framed_record *control) {
    int64_t items = number_in(control, BUNDLE_ITEMS);
    if (items > letter->bundle_items && number_in(control, BUNDLE_CENTS) > letter->bundle_cents &&
        !letter->loss.message[0]) {
        cr_fail(
            &letter->loss, "the bundle that ends at byte %llu should have %lld items, and has %lld",
            (unsigned long long)control->offset, (long long)items, (long long)letter->bundle_items);
    }
}

static void note_record(cr_cash_letter *letter, const cr_framed_record *record) {
    letter->closed = record->type == CR_RECORD_FILE_CONTROL;
    if (record->type == CR_RECORD_CHECK) {
        count_item(letter, number_in(record, CHECK_CENTS));
    } else if (record->type == CR_RECORD_RETURN) {
        count_item(letter, number_in(record, RETURN_CENTS));
    } else if (record->type == CR_RECORD_BUNDLE_CONTROL) {
        check_bundle(letter, record);
    }
    if (record->type == CR_RECORD_BUNDLE_HEADER || record->type == CR_RECORD_BUNDLE_CONTROL) {
        letter->bundle_items = letter->bundle_cents = 0;
    }
}

bool cr_cash_letter_next(cr_cash_letter *letter, cr_entry *entry) {
    cr_error damage = {{0}}; // not yet charged to a check
    while (!letter->ended) {
        cr_framed_record record = next_record(letter);
        if (record.state == CR_FRAME_END) {
            entry->failed = describe_early_end(letter, &entry->error);
            if (entry->failed) {
                return true;
            }
        } else if (record.state == CR_FRAME_DAMAGED) {
            if (!letter->closed) { // after the control record it is padding
                describe_damage(&record, &damage);
            }
        } else if (is_front_view(&record) && damage.message[0]) {
            count_item(letter, 0);
            entry->failed = true;
            entry->error = damage;
            return true;
        } else {
            if (!belongs_to_item(record.type) && damage.message[0]) {
                cr_fail(&letter->loss, "%s, where a check may be lost", damage.message);
                damage.message[0] = '\0';
            }
            note_record(letter, &record);
            if (record.type == CR_RECORD_CHECK) {
                entry->record = parse_check(&record);
                entry->failed = !find_front(letter, entry);
                return true;
            }
        }
    }
    entry->failed = letter->loss.message[0];
    entry->error = letter->loss;
    letter->loss.message[0] = '\0';
    return entry->failed;
}
