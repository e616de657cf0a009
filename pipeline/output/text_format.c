// One line an item, in columns. A reading that is not accepted is followed by a question mark.
#include "base/common.h"
#include "pipeline/output/format.h"
#include "pipeline/output/wording.h"

// In columns of the terminal.
enum {
    DECISION_WIDTH = 6,
    AMOUNT_WIDTH = 14,
    CURRENCY_WIDTH = 4,
    DATE_WIDTH = 11,
    PAYEE_WIDTH = 30,
    CROP_WIDTH = 34
};

static void write_head(FILE *out, checkread_field_kind field) {
    if (!field) {
        fprintf(out, "%-*s %*s %-*s  %-*s  %-*s  SOURCE\n", DECISION_WIDTH, "RESULT", AMOUNT_WIDTH,
                "AMOUNT", CURRENCY_WIDTH, "", DATE_WIDTH, "DATE", PAYEE_WIDTH, "PAYEE");
    }
}

static void write_field(FILE *out, const checkread_item *item, checkread_field_kind kind,
                        int width) {
    const checkread_field *field = &item->fields[kind];
    fputs("  ", out);
    int columns = cr_write_printable(out, field->present ? cr_field_reading(item, kind) : "-");
    if (field->present && !field->accepted) {
        columns += fprintf(out, "?");
    }
    fprintf(out, "%*s", cr_max(0, width - columns), "");
}

static void write_amount(FILE *out, const checkread_item *item) {
    if (!item->amount_count) {
        fprintf(out, " %*s %*s", AMOUNT_WIDTH, "-", CURRENCY_WIDTH, "");
        return;
    }
    cr_money_text amount = cr_money_grouped(item->amounts[0].cents, item->locale);
    fprintf(out, " %*s%c%*s", AMOUNT_WIDTH, amount.text,
            item->decision == CHECKREAD_ACCEPT ? ' ' : '?', CURRENCY_WIDTH,
            cr_currency(item->locale));
}

static void write_remarks(FILE *out, const checkread_item *item) {
    if (item->decision == CHECKREAD_ERROR) {
        fputs("  ", out);
        cr_write_printable(out, item->error.message);
    } else if (item->decision == CHECKREAD_SKIP) {
        fputs("  back of a check", out);
    } else if (item->reasons) {
        fputs("  ", out);
        cr_write_names(out, item->reasons, cr_reason_words, ", ");
    }
    if (item->reasons & CHECKREAD_REASON_AMOUNTS_DIFFER) {
        fprintf(out, " (figures %s, words %s)", item->fields[CHECKREAD_COURTESY].value,
                item->fields[CHECKREAD_LEGAL].value);
    }
    if (item->flags & CHECKREAD_FLAG_RECORD_AMOUNT_DIFFERS) {
        cr_money_text recorded = cr_money_plain(item->record.cents);
        fprintf(out, " (record %s)", recorded.text);
    }
    if (item->flags) {
        fputs("  [", out);
        cr_write_names(out, item->flags, cr_flag_words, ", ");
        fputc(']', out);
    }
}

static bool write_item(FILE *out, const cr_outcome *outcome) {
    const checkread_item *item = outcome->item;
    fprintf(out, "%-*s", DECISION_WIDTH, checkread_decision_name(item->decision));
    if (outcome->field) {
        write_field(out, item, outcome->field, CROP_WIDTH);
    } else {
        write_amount(out, item);
        write_field(out, item, CHECKREAD_DATE, DATE_WIDTH);
        write_field(out, item, CHECKREAD_PAYEE, PAYEE_WIDTH);
    }
    fputs("  ", out);
    cr_write_printable(out, outcome->source);
    if (item->item > 1 || item->record.present) {
        fprintf(out, " #%d", item->item);
    }
    write_remarks(out, item);
    fputc('\n', out);
    return true;
}

const cr_writer CR_WRITER_TEXT = {write_head, write_item};
