// The names of the API's constants.
#include "base/common.h"
#include "pipeline/checkread.h"

static const char *const DECISIONS[] = {"review", "accept", "skip", "error"};
static const char *const LOCALES[] = {"auto", "us", "ca", "in"};
static const char *const FIELDS[CHECKREAD_FIELD_KINDS] = {nullptr, "courtesy", "legal",  "date",
                                                          "payee", "micr",     "digits", "text"};

typedef struct {
    unsigned bit;
    const char *name;
} named_bit;

static const named_bit REASONS[] = {
    {CHECKREAD_REASON_NO_CHECK, "no_check"},
    {CHECKREAD_REASON_POOR_IMAGE, "poor_image"},
    {CHECKREAD_REASON_COURTESY_BLANK, "courtesy_blank"},
    {CHECKREAD_REASON_LEGAL_BLANK, "legal_blank"},
    {CHECKREAD_REASON_COURTESY_UNREADABLE, "courtesy_unreadable"},
    {CHECKREAD_REASON_LEGAL_UNREADABLE, "legal_unreadable"},
    {CHECKREAD_REASON_STRUCK_OUT, "struck_out"},
    {CHECKREAD_REASON_AMOUNTS_DIFFER, "amounts_differ"},
    {CHECKREAD_REASON_LOW_CONFIDENCE, "low_confidence"},
    {CHECKREAD_REASON_RECORD_DIFFERS, "record_differs"},
    {0, nullptr},
};

static const named_bit FLAGS[] = {
    {CHECKREAD_FLAG_UNSIGNED, "unsigned"},
    {CHECKREAD_FLAG_POST_DATED, "post_dated"},
    {CHECKREAD_FLAG_STALE, "stale"},
    {CHECKREAD_FLAG_ROUTING_CHECKSUM, "routing_checksum"},
    {CHECKREAD_FLAG_MICR_AMOUNT_DIFFERS, "micr_amount_differs"},
    {CHECKREAD_FLAG_RECORD_AMOUNT_DIFFERS, "record_amount_differs"},
    {CHECKREAD_FLAG_RECORD_MICR_DIFFERS, "record_micr_differs"},
    {CHECKREAD_FLAG_DUPLICATE, "duplicate"},
    {0, nullptr},
};

static const char *name_at(const char *const *names, int count, int index) {
    return index >= 0 && index < count ? names[index] : nullptr;
}

static const char *name_of(const named_bit *names, unsigned bit) {
    while (names->name && names->bit != bit) {
        names++;
    }
    return names->name;
}

const char *checkread_decision_name(checkread_decision decision) {
    return name_at(DECISIONS, CR_COUNT(DECISIONS), (int)decision);
}

const char *checkread_locale_name(checkread_locale locale) {
    return name_at(LOCALES, CR_COUNT(LOCALES), (int)locale);
}

const char *checkread_field_name(checkread_field_kind field) {
    return name_at(FIELDS, CR_COUNT(FIELDS), (int)field);
}

const char *checkread_reason_name(unsigned reason) {
    return name_of(REASONS, reason);
}

const char *checkread_flag_name(unsigned flag) {
    return name_of(FLAGS, flag);
}
