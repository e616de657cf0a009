#include "pipeline/output/wording.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

cr_money_text cr_money_plain(int64_t cents) {
    cr_money_text money;
    snprintf(money.text, sizeof money.text, "%" PRId64 ".%02d", cents / 100, (int)(cents % 100));
    return money;
}

cr_money_text cr_money_grouped(int64_t cents, checkread_locale locale) {
    cr_money_text plain = cr_money_plain(cents);
    cr_money_text money = {};
    char *out = money.text;
    int group = locale == CHECKREAD_LOCALE_IN ? 2 : 3;
    int digits_left = (int)strcspn(plain.text, ".");
    for (const char *in = plain.text; *in; in++) {
        *out++ = *in;
        digits_left--;
        if (digits_left >= 3 && (digits_left - 3) % group == 0) {
            *out++ = ',';
        }
    }
    return money;
}

const char *cr_currency(checkread_locale locale) {
    static const char *const CODES[] = {"", "USD", "CAD", "INR"};
    return CODES[locale];
}

static int write_utf8(FILE *out, const char *text, bool keep_controls) {
    int columns = 0;
    const uint8_t *end = (const uint8_t *)text + strlen(text);
    for (const uint8_t *at = (const uint8_t *)text; at < end;) {
        int32_t code = 0;
        utf8proc_ssize_t length = utf8proc_iterate(at, end - at, &code);
        if (length <= 0 || (!keep_controls && utf8proc_category(code) == UTF8PROC_CATEGORY_CC)) {
            columns += fprintf(out, "\\x%02X", *at++);
        } else {
            at += length;
            fwrite(at - length, 1, (size_t)length, out);
            columns += utf8proc_charwidth(code);
        }
    }
    return columns;
}

int cr_write_printable(FILE *out, const char *text) {
    return write_utf8(out, text, false);
}

char *cr_valid_utf8(const char *text) {
    char *valid = nullptr;
    size_t size = 0;
    FILE *out = open_memstream(&valid, &size);
    if (out) {
        write_utf8(out, text, true);
        fclose(out);
    }
    return valid;
}

void cr_write_names(FILE *out, unsigned bits, const char *(*name_of)(unsigned bit),
                    const char *separator) {
    for (; bits; bits &= bits - 1) {
        fprintf(out, "%s%s", name_of(bits & -bits), bits & (bits - 1) ? separator : "");
    }
}

const char *cr_reason_words(unsigned reason) {
    switch (reason) {
    case CHECKREAD_REASON_NO_CHECK:
        return "no check found";
    case CHECKREAD_REASON_POOR_IMAGE:
        return "poor image";
    case CHECKREAD_REASON_COURTESY_BLANK:
        return "figures are blank";
    case CHECKREAD_REASON_LEGAL_BLANK:
        return "words are blank";
    case CHECKREAD_REASON_COURTESY_UNREADABLE:
        return "figures are unreadable";
    case CHECKREAD_REASON_LEGAL_UNREADABLE:
        return "words are unreadable";
    case CHECKREAD_REASON_STRUCK_OUT:
        return "writing is struck out";
    case CHECKREAD_REASON_AMOUNTS_DIFFER:
        return "figures and words differ";
    case CHECKREAD_REASON_LOW_CONFIDENCE:
        return "low confidence";
    case CHECKREAD_REASON_RECORD_DIFFERS:
        return "differs from the cash letter";
    default:
        return checkread_reason_name(reason);
    }
}

const char *cr_flag_words(unsigned flag) {
    switch (flag) {
    case CHECKREAD_FLAG_POST_DATED:
        return "post-dated";
    case CHECKREAD_FLAG_ROUTING_CHECKSUM:
        return "routing checksum fails";
    case CHECKREAD_FLAG_MICR_AMOUNT_DIFFERS:
        return "MICR amount differs";
    case CHECKREAD_FLAG_RECORD_AMOUNT_DIFFERS:
        return "record's amount differs";
    case CHECKREAD_FLAG_RECORD_MICR_DIFFERS:
        return "record's MICR line differs";
    default:
        return checkread_flag_name(flag);
    }
}
