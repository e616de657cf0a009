// US      [U serial U] T routing T on-us [A amount A]; on-us is often account U serial
// Canada  U serial U T branch D bank T account U
// India   U serial U sort code T [account U] transaction code
#include "pipeline/stages/micr.h"

#include "pipeline/stages/values.h"

#include <stdio.h>
#include <string.h>

enum { ROUTING_DIGITS = 9, AMOUNT_DIGITS = 10, INDIAN_SERIAL_DIGITS = 6, LONGEST_SERIAL = 5 };

static size_t digits_at(const char *text) {
    return strspn(text, "0123456789");
}

checkread_locale cr_micr_locale(const char *line) {
    const char *transit = strchr(line, 'T');
    if (!transit) {
        return CHECKREAD_LOCALE_AUTO;
    }
    size_t run = digits_at(transit + 1);
    if (run == ROUTING_DIGITS && transit[1 + run] == 'T') {
        return CHECKREAD_LOCALE_US;
    }
    if (run == 5 && transit[6] == 'D' && digits_at(transit + 7) == 3 && transit[10] == 'T') {
        return CHECKREAD_LOCALE_CA;
    }
    bool indian = line[0] == 'U' && digits_at(line + 1) == INDIAN_SERIAL_DIGITS && line[7] == 'U' &&
                  digits_at(line + 8) == ROUTING_DIGITS && line + 17 == transit &&
                  !strchr(transit + 1, 'T');
    return indian ? CHECKREAD_LOCALE_IN : CHECKREAD_LOCALE_AUTO;
}

static void copy_part(char *part, const char *start, const char *end) {
    snprintf(part, CHECKREAD_MAX_MICR_PART, "%.*s", (int)(end - start), start);
}

// The on-us symbol ends the account. A short number before or after it may be the serial.
static void split_on_us(checkread_micr_parts *parts, bool serial_wanted) {
    const char *last = strrchr(parts->on_us, 'U'), *start = last;
    if (!last) {
        return;
    }
    while (start > parts->on_us && start[-1] != 'U') {
        start--;
    }
    copy_part(parts->account, start, last);
    size_t after = digits_at(last + 1), before = digits_at(parts->on_us);
    if (serial_wanted && after >= 3) { // two digits are a transaction code
        copy_part(parts->serial, last + 1, last + 1 + after);
    } else if (serial_wanted && start > parts->on_us && before <= LONGEST_SERIAL) {
        copy_part(parts->serial, parts->on_us, parts->on_us + before);
    }
}

checkread_micr_parts cr_micr_split(const char *line) {
    checkread_micr_parts parts = {};
    const char *amount = strchrnul(line, 'A');
    if (*amount && digits_at(amount + 1) == AMOUNT_DIGITS && amount[1 + AMOUNT_DIGITS] == 'A') {
        int64_t cents = 0;
        for (int i = 1; i <= AMOUNT_DIGITS; i++) {
            cents = 10 * cents + amount[i] - '0';
        }
        cr_value money = cr_money(cents);
        copy_part(parts.amount, money.text, strchr(money.text, 0));
    }
    const char *open = strchr(line, 'T'), *close = open ? strchr(open + 1, 'T') : nullptr;
    if (cr_micr_locale(line) == CHECKREAD_LOCALE_IN) {
        close = open;
        open -= ROUTING_DIGITS + 1;
    }
    if (!close || close > amount) {
        return parts;
    }
    copy_part(parts.routing, open + 1, close);
    copy_part(parts.on_us, close + 1, amount);
    if (line[0] == 'U') {
        copy_part(parts.serial, line + 1, line + 1 + digits_at(line + 1));
    }
    split_on_us(&parts, !parts.serial[0]);
    return parts;
}

bool cr_routing_is_valid(const char *routing) {
    static const int WEIGHTS[] = {3, 7, 1};
    if (digits_at(routing) != ROUTING_DIGITS || routing[ROUTING_DIGITS]) {
        return false;
    }
    int sum = 0;
    for (int i = 0; i < ROUTING_DIGITS; i++) {
        sum += WEIGHTS[i % 3] * (routing[i] - '0');
    }
    return sum % 10 == 0;
}
