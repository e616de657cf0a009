#include "pipeline/api/context.h"

#include <ctype.h>
#include <string.h>

static bool is_front(const checkread_item *item) {
    return item->decision != CHECKREAD_ERROR && item->decision != CHECKREAD_SKIP &&
           !(item->reasons & CHECKREAD_REASON_NO_CHECK);
}

static void review(checkread_item *item, unsigned reason) {
    item->decision = CHECKREAD_REVIEW;
    item->reasons |= reason;
}

void cr_context_sequence(checkread_item *items, int count, checkread_sequence *sequence) {
    int earlier_fronts = sequence->fronts;
    sequence->fronts = 0;
    for (checkread_item *item = items; item < items + count; item++) {
        item->item = ++sequence->items;
        sequence->fronts += is_front(item);
        if (item->decision == CHECKREAD_SKIP) {
            int *fronts = sequence->fronts ? &sequence->fronts : &earlier_fronts;
            if (*fronts) {
                --*fronts;
                item->reasons = 0;
            } else {
                review(item, CHECKREAD_REASON_NO_CHECK);
            }
        }
    }
}

// Records drop dashes and symbols at will, so only digits are compared. They keep the amount apart,
// and so the processing code: the lone digit that may stand just before the routing number.
static void keep_digits(const char *line, char digits[CHECKREAD_MAX_TEXT]) {
    const char *transit = strchr(line, 'T');
    bool has_code = transit && transit > line && (transit == line + 1 || transit[-2] == 'U');
    for (const char *c = line; *c && *c != 'A'; c++) {
        if ((isdigit((unsigned char)*c) || *c == '?') && !(has_code && c + 1 == transit)) {
            *digits++ = *c;
        }
    }
    *digits = '\0';
}

static bool micr_differs(const char *read_line, const char *record_line) {
    char read[CHECKREAD_MAX_TEXT];
    char recorded[CHECKREAD_MAX_TEXT];
    keep_digits(read_line, read);
    keep_digits(record_line, recorded);
    int i = 0;
    while (read[i] && (read[i] == recorded[i] || recorded[i] == '?')) {
        i++;
    }
    return recorded[0] && (read[i] || recorded[i]);
}

void cr_context_record(checkread_item *items, int count, const checkread_record *record) {
    int fronts = 0;
    for (int i = 0; i < count; i++) {
        if (is_front(&items[i]) && fronts++ == 0) {
            items[0] = items[i];
        }
    }
    checkread_item *item = items;
    item->record = *record;
    if (item->decision == CHECKREAD_SKIP) {
        review(item, CHECKREAD_REASON_NO_CHECK);
    }
    if (fronts > 1) {
        review(item, CHECKREAD_REASON_POOR_IMAGE);
    }
    if (item->amount_count && record->cents >= 0 && record->cents != item->amounts[0].cents) {
        item->flags |= CHECKREAD_FLAG_RECORD_AMOUNT_DIFFERS;
        review(item, CHECKREAD_REASON_RECORD_DIFFERS);
    }
    const checkread_field *micr = &item->fields[CHECKREAD_MICR];
    if (micr->present && micr_differs(micr->text, record->micr)) {
        item->flags |= CHECKREAD_FLAG_RECORD_MICR_DIFFERS;
        review(item, CHECKREAD_REASON_RECORD_DIFFERS);
    }
}
