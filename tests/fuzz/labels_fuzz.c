// Any text gives either rows in their one form, or a message.
// Sources: base/error.c pipeline/input/store.c
// Sources: pipeline/train/labels*.c pipeline/train/amount_text.c
#include "pipeline/train/amount_text.h"
#include "pipeline/train/labels.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static bool has_only(const char *value, const char *letters) {
    return !value || !value[strspn(value, letters)];
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    cr_labels labels = {};
    cr_error error = {{0}};
    bool read = cr_labels_parse(&labels, "scans/labels.csv", (const char *)bytes, size, &error);
    if (read != (labels.count > 0) || read == (error.message[0] != 0)) {
        __builtin_trap();
    }
    for (int i = 0; i < labels.count; i++) {
        const cr_label *row = &labels.rows[i];
        const char *amount = row->values[CR_LABEL_AMOUNT];
        int64_t cents = 0;
        bool sound = row->path && row->item >= 1 && row->line >= 2 &&
                     (!amount || !amount[0] || cr_amount_text_parse(amount, 0, &cents, nullptr)) &&
                     has_only(row->values[CR_LABEL_DATE], "0123456789-") &&
                     has_only(row->values[CR_LABEL_MICR], "0123456789TAUD") &&
                     has_only(row->values[CR_LABEL_DIGITS], "0123456789");
        if (!sound) {
            __builtin_trap();
        }
    }
    cr_labels_free(&labels);
    return 0;
}
