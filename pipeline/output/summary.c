#include "pipeline/output/summary.h"

#include "base/common.h"
#include "pipeline/output/wording.h"

#include <inttypes.h>

void cr_summary_add(cr_summary *summary, const checkread_item *item) {
    summary->items++;
    summary->by_decision[item->decision]++;
    summary->duplicates += (item->flags & CHECKREAD_FLAG_DUPLICATE) != 0;
    if (item->decision == CHECKREAD_ACCEPT && item->amount_count) {
        summary->accepted[item->locale].checks++;
        summary->accepted[item->locale].cents += item->amounts[0].cents;
    }
}

static const char *plural(int64_t count) {
    return count == 1 ? "" : "s";
}

static void write_unless_zero(FILE *out, int64_t count, const char *words) {
    if (count) {
        fprintf(out, ", %" PRId64 " %s", count, words);
    }
}

void cr_summary_write(FILE *out, const cr_summary *summary) {
    fprintf(out, "%" PRId64 " item%s: %" PRId64 " accepted, %" PRId64 " to review", summary->items,
            plural(summary->items), summary->by_decision[CHECKREAD_ACCEPT],
            summary->by_decision[CHECKREAD_REVIEW]);
    write_unless_zero(out, summary->by_decision[CHECKREAD_SKIP], "skipped");
    write_unless_zero(out, summary->by_decision[CHECKREAD_ERROR], "failed");
    write_unless_zero(out, summary->duplicates, "flagged as duplicate");
    fputc('\n', out);
    for (int locale = 0; locale < CR_COUNT(summary->accepted); locale++) {
        int64_t checks = summary->accepted[locale].checks;
        if (checks) {
            cr_money_text total = cr_money_grouped(summary->accepted[locale].cents, locale);
            fprintf(out, "Accepted total: %s%s%s in %" PRId64 " check%s\n", total.text,
                    locale ? " " : "", cr_currency(locale), checks, plural(checks));
        }
    }
}
