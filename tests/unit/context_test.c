#include "pipeline/api/context.h"
#include "tests/unit/unit.h"

#include <stdio.h>
#include <string.h>

// F is a front, B a back, N a page with no check and E an error.
static checkread_item item_of(char kind) {
    checkread_item item = {.decision = CHECKREAD_REVIEW, .reasons = CHECKREAD_REASON_NO_CHECK};
    if (kind == 'F') {
        item = (checkread_item){
            .decision = CHECKREAD_ACCEPT, .amount_count = 1, .amounts = {{.cents = 1250}}};
    } else if (kind == 'E') {
        item = (checkread_item){.decision = CHECKREAD_ERROR};
    } else if (kind == 'B') {
        item.decision = CHECKREAD_SKIP;
    }
    return item;
}

// Spaces part the pages. `expected` has the first letter of each decision.
static void expect_decisions(const char *pages, const char *expected) {
    checkread_sequence sequence = {};
    char decisions[32] = "";
    int number = 0;
    for (const char *page = pages; *page; page += *page == ' ') {
        checkread_item items[4];
        int count = 0;
        for (; *page && *page != ' '; page++) {
            items[count++] = item_of(*page);
        }
        cr_context_sequence(items, count, &sequence);
        for (int i = 0; i < count; i++) {
            decisions[number++] = checkread_decision_name(items[i].decision)[0];
            ck_assert_int_eq(items[i].item, number);
            ck_assert_int_eq(items[i].reasons != 0, items[i].decision == CHECKREAD_REVIEW);
        }
    }
    ck_assert_str_eq(decisions, expected);
}

START_TEST(a_back_is_skipped_only_right_after_its_front) {
    expect_decisions("F B F B", "asas");
    expect_decisions("B F", "ra");
    expect_decisions("F B B", "asr");
    expect_decisions("F F B B", "aasr");
    expect_decisions("F N B", "arr");
    expect_decisions("F E B", "aer");
    expect_decisions("FB B", "asr");
    expect_decisions("FFF BBB B", "aaasssr");
    expect_decisions("FF BBB", "aassr");
}
END_TEST

static checkread_item compared(const char *line, const char *record_line, int64_t record_cents) {
    checkread_item item = item_of('F');
    item.fields[CHECKREAD_MICR].present = line[0];
    snprintf(item.fields[CHECKREAD_MICR].text, CHECKREAD_MAX_TEXT, "%s", line);
    checkread_record record = {.present = true, .cents = record_cents};
    snprintf(record.micr, sizeof record.micr, "%s", record_line);
    cr_context_record(&item, 1, &record);
    ck_assert(item.record.present);
    ck_assert_int_eq(item.decision, item.flags ? CHECKREAD_REVIEW : CHECKREAD_ACCEPT);
    ck_assert_uint_eq(item.reasons, item.flags ? CHECKREAD_REASON_RECORD_DIFFERS : 0);
    return item;
}

START_TEST(a_record_with_another_amount_sends_the_check_to_review) {
    ck_assert_uint_eq(compared("", "", 1250).flags, 0);
    ck_assert_uint_eq(compared("", "", -1).flags, 0);
    ck_assert_uint_eq(compared("", "", 0).flags, CHECKREAD_FLAG_RECORD_AMOUNT_DIFFERS);
    ck_assert_uint_eq(compared("", "", 12500).flags, CHECKREAD_FLAG_RECORD_AMOUNT_DIFFERS);
}
END_TEST

static bool lines_differ(const char *line, const char *record_line) {
    return compared(line, record_line, 1250).flags == CHECKREAD_FLAG_RECORD_MICR_DIFFERS;
}

START_TEST(micr_lines_are_compared_by_their_digits) {
    const char *line = "T123456780T0012D345U1001";
    ck_assert(!lines_differ(line, "T123456780T0012345U1001"));
    ck_assert(!lines_differ(line, "4T123456780T00?2345U1001"));
    ck_assert(!lines_differ("U77UT123456780T12UA0000001250A", "U77U4T123456780T12U"));
    ck_assert(!lines_differ(line, ""));
    ck_assert(lines_differ(line, "T123456780T0012345U1002"));
    ck_assert(lines_differ(line, "T123456780T0012345U"));
    ck_assert(lines_differ(line, "U9UT123456780T0012345U1001"));
}
END_TEST

START_TEST(a_cash_letter_image_is_one_front) {
    checkread_record record = {.present = true, .cents = 1250};
    checkread_item back[] = {item_of('B')};
    cr_context_record(back, 1, &record);
    ck_assert_int_eq(back->decision, CHECKREAD_REVIEW);

    checkread_item with_stub[] = {item_of('N'), item_of('F')};
    cr_context_record(with_stub, 2, &record);
    ck_assert_int_eq(with_stub->decision, CHECKREAD_ACCEPT);

    checkread_item two[] = {item_of('F'), item_of('F')};
    cr_context_record(two, 2, &record);
    ck_assert_int_eq(two->decision, CHECKREAD_REVIEW);
}
END_TEST

UNIT_MAIN(a_back_is_skipped_only_right_after_its_front,
          a_record_with_another_amount_sends_the_check_to_review,
          micr_lines_are_compared_by_their_digits, a_cash_letter_image_is_one_front)
