// JSON Lines. jansson passes a failure upward: setting or packing a nullptr fails in turn.
#include "pipeline/output/format.h"
#include "pipeline/output/wording.h"

#include <stdlib.h>

json_t *cr_json_text(const char *text) {
    if (!*text) {
        return json_null();
    }
    json_t *string = json_string(text);
    if (!string) {
        char *valid = cr_valid_utf8(text);
        string = json_string(valid);
        free(valid);
    }
    return string;
}

json_t *cr_json_names(unsigned bits, const char *(*name_of)(unsigned bit)) {
    json_t *names = json_array();
    for (; bits; bits &= bits - 1) {
        if (json_array_append_new(names, json_string(name_of(bits & -bits))) != 0) {
            json_decref(names);
            return nullptr;
        }
    }
    return names;
}

json_t *cr_json_box(checkread_box box) {
    return box.width > 0 ? json_pack("[iiii]", box.x, box.y, box.width, box.height) : json_null();
}

json_t *cr_json_amount(checkread_amount amount) {
    cr_money_text value = cr_money_plain(amount.cents);
    return json_pack("{ss sf}", "value", value.text, "confidence",
                     cr_shown_confidence(amount.confidence));
}

static json_t *joined(json_t *object, json_t *more) {
    if (json_object_update_new(object, more) != 0) {
        json_decref(object);
        return nullptr;
    }
    return object;
}

static json_t *with(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) != 0) {
        json_decref(object);
        return nullptr;
    }
    return object;
}

static json_t *with_verdict(json_t *object, const checkread_field *field) {
    return joined(object,
                  json_pack("{sf sb so}", "confidence", cr_shown_confidence(field->confidence),
                            "accepted", field->accepted, "box", cr_json_box(field->box)));
}

static json_t *field_json(const checkread_item *item, checkread_field_kind kind) {
    const checkread_field *field = &item->fields[kind];
    if (!field->present) {
        return json_null();
    }
    json_t *object = json_object();
    if (kind != CHECKREAD_PAYEE && kind != CHECKREAD_MICR) {
        object = with(object, "value", cr_json_text(field->value));
    }
    object = with(object, "text", field->text[0] ? cr_json_text(field->text) : json_string(""));
    if (kind == CHECKREAD_MICR) {
        object = with(object, "routing", cr_json_text(item->micr.routing));
        object = with(object, "on_us", cr_json_text(item->micr.on_us));
        object = with(object, "account", cr_json_text(item->micr.account));
        object = with(object, "serial", cr_json_text(item->micr.serial));
        object = with(object, "amount", cr_json_text(item->micr.amount));
    }
    return with_verdict(object, field);
}

static json_t *signature_json(const checkread_item *item) {
    if (item->decision == CHECKREAD_ERROR || item->decision == CHECKREAD_SKIP ||
        item->reasons & CHECKREAD_REASON_NO_CHECK) {
        return json_null();
    }
    return with_verdict(json_pack("{sb}", "present", item->signature.present), &item->signature);
}

static json_t *record_json(const checkread_record *record) {
    cr_money_text amount = record->cents >= 0 ? cr_money_plain(record->cents) : (cr_money_text){""};
    return json_pack("{so so so}", "amount", cr_json_text(amount.text), "micr",
                     cr_json_text(record->micr), "sequence", cr_json_text(record->sequence));
}

json_t *cr_json_outcome(const cr_outcome *outcome) {
    const checkread_item *item = outcome->item;
    json_t *object =
        json_pack("{so si}", "source", cr_json_text(outcome->source), "item", item->item);
    if (item->page != item->item) {
        object = with(object, "page", json_integer(item->page));
    }
    object = with(object, "locale",
                  cr_json_text(item->locale ? checkread_locale_name(item->locale) : ""));
    object = with(object, "decision", json_string(checkread_decision_name(item->decision)));
    if (item->decision == CHECKREAD_ERROR) {
        object = with(object, "error", cr_json_text(item->error.message));
    }
    object = with(object, "reasons", cr_json_names(item->reasons, checkread_reason_name));
    object = with(object, "flags", cr_json_names(item->flags, checkread_flag_name));
    if (outcome->field) {
        return with(object, checkread_field_name(outcome->field), field_json(item, outcome->field));
    }
    object =
        with(object, "amount", item->amount_count ? cr_json_amount(item->amounts[0]) : json_null());
    for (checkread_field_kind kind = CHECKREAD_COURTESY; kind <= CHECKREAD_MICR; kind++) {
        object = with(object, checkread_field_name(kind), field_json(item, kind));
    }
    object = with(object, "signature", signature_json(item));
    return item->record.present ? with(object, "record", record_json(&item->record)) : object;
}

static void write_head(FILE *, checkread_field_kind) {
}

static bool write_item(FILE *out, const cr_outcome *outcome) {
    json_t *object = cr_json_outcome(outcome);
    bool written = object && json_dumpf(object, out, CR_JSON_STYLE) == 0;
    json_decref(object);
    fputc('\n', out);
    return written;
}

const cr_writer CR_WRITER_JSON = {write_head, write_item};
