// CSV for spreadsheets: one line an item, after a byte order mark, without which Excel does not
// take it for UTF-8. A cell that a spreadsheet would run or change gets an apostrophe in front.
#include "pipeline/output/format.h"
#include "pipeline/output/wording.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLAIN_DIGITS = 11 }; // Excel shows longer numbers with an exponent, and saves them so.

static void write_head(FILE *out, checkread_field_kind field) {
    fputs("\xEF\xBB\xBFsource,item,decision,", out);
    if (field) {
        fprintf(out, "%s,confidence,as_written,", checkread_field_name(field));
    } else {
        fputs("amount,currency,confidence,courtesy,legal,date,date_accepted,payee,payee_accepted,"
              "micr,micr_accepted,routing,account,serial,signed,record_amount,record_micr,"
              "record_sequence,",
              out);
    }
    fputs("reasons,flags,error\n", out);
}

static bool needs_apostrophe(const char *text) {
    char first = text[strspn(text, " ")];
    size_t length = strlen(text);
    bool digits_would_change = strspn(text, "0123456789") == length &&
                               (length > MAX_PLAIN_DIGITS || (length > 1 && text[0] == '0'));
    return digits_would_change || (first && strchr("=+-@'", first));
}

static bool write_text(FILE *out, const char *text) {
    if (!*text) {
        return true;
    }
    char *cell = nullptr;
    size_t size = 0;
    FILE *buffer = open_memstream(&cell, &size);
    if (!buffer) {
        return false;
    }
    fputs(needs_apostrophe(text) ? "'" : "", buffer);
    cr_write_printable(buffer, text);
    bool written = fclose(buffer) == 0 && cell && csv_fwrite(out, cell, size) == 0;
    free(cell);
    return written;
}

static bool write_next(FILE *out, const char *text) {
    fputc(',', out);
    return write_text(out, text);
}

static void write_confidence(FILE *out, bool known, double confidence) {
    fputc(',', out);
    if (known) {
        fprintf(out, "%.*f", CR_CONFIDENCE_DIGITS, cr_shown_confidence(confidence));
    }
}

static void write_money(FILE *out, bool known, int64_t cents) {
    cr_money_text money = known ? cr_money_plain(cents) : (cr_money_text){""};
    fprintf(out, ",%s", money.text);
}

static bool write_crop(FILE *out, const checkread_item *item, checkread_field_kind kind) {
    const checkread_field *field = &item->fields[kind];
    bool written = write_next(out, cr_field_reading(item, kind));
    write_confidence(out, field->present, field->confidence);
    return write_next(out, field->text) && written;
}

static bool write_check(FILE *out, const checkread_item *item) {
    write_money(out, item->amount_count, item->amounts[0].cents);
    fprintf(out, ",%s", cr_currency(item->locale));
    write_confidence(out, item->amount_count, item->amounts[0].confidence);
    bool written = true;
    for (checkread_field_kind kind = CHECKREAD_COURTESY; kind <= CHECKREAD_MICR; kind++) {
        const checkread_field *field = &item->fields[kind];
        written &= write_next(out, cr_field_reading(item, kind));
        if (kind >= CHECKREAD_DATE) {
            fputs(!field->present ? "," : field->accepted ? ",yes" : ",no", out);
        }
    }
    written &= write_next(out, item->micr.routing) && write_next(out, item->micr.account) &&
               write_next(out, item->micr.serial);
    fputs(item->signature.present                 ? ",yes"
          : item->flags & CHECKREAD_FLAG_UNSIGNED ? ",no"
                                                  : ",",
          out);
    write_money(out, item->record.present && item->record.cents >= 0, item->record.cents);
    return write_next(out, item->record.micr) && write_next(out, item->record.sequence) && written;
}

static bool write_item(FILE *out, const cr_outcome *outcome) {
    const checkread_item *item = outcome->item;
    bool written = write_text(out, outcome->source);
    fprintf(out, ",%d,%s", item->item, checkread_decision_name(item->decision));
    written &= outcome->field ? write_crop(out, item, outcome->field) : write_check(out, item);
    fputc(',', out);
    cr_write_names(out, item->reasons, checkread_reason_name, " ");
    fputc(',', out);
    cr_write_names(out, item->flags, checkread_flag_name, " ");
    written &= write_next(out, item->decision == CHECKREAD_ERROR ? item->error.message : "");
    fputc('\n', out);
    return written;
}

const cr_writer CR_WRITER_CSV = {write_head, write_item};
