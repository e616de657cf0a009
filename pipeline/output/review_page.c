// Each item is two inert script elements, its JSON and its picture, so that the browser neither
// lays out nor decodes anything but the check in view.
#include "pipeline/output/review_page.h"

#include "pipeline/output/html.h"
#include "pipeline/output/wording.h"

#include <stdlib.h>

static const char REVIEW_CSS[] = {
#embed "assets/review.css" suffix(, 0)
};
static const char REVIEW_HTML[] = {
#embed "assets/review.html" suffix(, 0)
};
static const char LEDGER_JS[] = {
#embed "assets/ledger.js" suffix(, 0)
};
static const char REVIEW_JS[] = {
#embed "assets/review.js" suffix(, 0)
};

void cr_review_begin(FILE *out, checkread_field_kind field) {
    cr_html_begin(out, "Check review");
    fprintf(out, "<style>\n%s</style>\n%s<script data-field=\"%s\">\n%s%s</script>\n", REVIEW_CSS,
            REVIEW_HTML, field ? checkread_field_name(field) : "", LEDGER_JS, REVIEW_JS);
}

static json_t *picture_json(const checkread_picture *picture) {
    json_t *boxes = json_object();
    for (int kind = CHECKREAD_COURTESY; kind < CHECKREAD_FIELD_KINDS; kind++) {
        if (picture->boxes[kind].width > 0) {
            json_object_set_new(boxes, checkread_field_name(kind),
                                cr_json_box(picture->boxes[kind]));
        }
    }
    return json_pack("{si si so}", "width", picture->width, "height", picture->height, "boxes",
                     boxes);
}

static json_t *item_json(const cr_outcome *outcome, const checkread_picture *picture) {
    const checkread_item *item = outcome->item;
    json_t *amounts = json_array();
    for (int i = 0; i < item->amount_count; i++) {
        json_array_append_new(amounts, cr_json_amount(item->amounts[i]));
    }
    // The browser decides where the ledger is saved, so only a full path will find the image.
    char *path = strcmp(outcome->source, "-") == 0 ? nullptr : realpath(outcome->source, nullptr);
    json_t *object = json_pack("{so so ss so so so so}", "read", cr_json_outcome(outcome), "path",
                               cr_json_text(path ? path : outcome->source), "currency",
                               cr_currency(item->locale), "amounts", amounts, "reasons",
                               cr_json_names(item->reasons, cr_reason_words), "flags",
                               cr_json_names(item->flags, cr_flag_words), "picture",
                               picture ? picture_json(picture) : json_null());
    free(path);
    return object;
}

bool cr_review_item(FILE *out, const cr_outcome *outcome, const checkread_picture *picture) {
    json_t *object = item_json(outcome, picture);
    char *json = json_dumps(object, JSON_COMPACT | CR_JSON_STYLE);
    json_decref(object);
    if (!json) {
        return false;
    }
    fputs("<script type=\"application/json\">", out);
    for (const char *c = json; *c; c++) {
        if (*c == '<') {
            fputs("\\u003c", out); // Nothing else can end a script element.
        } else {
            fputc(*c, out);
        }
    }
    free(json);
    fputs("</script><script type=\"text/plain\">", out);
    if (picture) {
        cr_html_data_uri(out, "image/jpeg", picture->jpeg, picture->size);
    }
    fputs("</script>\n", out);
    return true;
}

void cr_review_end(FILE *out) {
    fputs("<template id=\"finished\"></template>\n", out);
    cr_html_end(out);
}
