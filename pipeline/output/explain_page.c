#include "pipeline/output/explain_page.h"

#include "base/common.h"
#include "pipeline/output/explain_look.h"
#include "pipeline/output/html.h"
#include "pipeline/output/wording.h"

enum { SHOWN_BOXES = 4, LABELS_DOWN_THE_WIDTH = 85 };

constexpr float LEAST_SHOWN_BOX = -7; // log odds

static const char STYLE[] =
    "<style>\n"
    "svg rect, svg polygon { fill: currentColor; fill-opacity: 0.06; stroke: currentColor; "
    "vector-effect: non-scaling-stroke; }\n"
    "svg text { fill: currentColor; }\n"
    ".page { border: 1px solid var(--rule); }\n"
    ".page polygon { stroke-width: 2; }\n"
    ".page .unlikely polygon { stroke-width: 1; stroke-dasharray: 4; fill: none; }\n"
    ".page text { stroke: #fff; stroke-width: 0.25em; paint-order: stroke; font-weight: 600; }\n"
    ".strip rect { stroke-opacity: 0.45; }\n"
    ".strip text { font: 11px ui-monospace, monospace; text-anchor: middle; }\n"
    "li { margin: 0.75rem 0; }\n"
    "</style>\n";

static const struct {
    const char *name, *colour;
} LINES[CR_LINE_OTHER] = {
    [CR_LINE_COURTESY] = {"courtesy", "#1a5fb4"},   [CR_LINE_LEGAL] = {"legal", "#1a7340"},
    [CR_LINE_LEGAL_SECOND] = {"line 2", "#00777f"}, [CR_LINE_DATE] = {"date", "#b3261e"},
    [CR_LINE_PAYEE] = {"payee", "#975a00"},         [CR_LINE_MICR] = {"micr", "#7b2fa8"},
    [CR_LINE_SIGNATURE] = {"signature", "#5a6575"}};

static void open_picture(FILE *out, const cr_image *image, cr_arena *arena) {
    fprintf(out,
            "<svg class=\"page\" width=\"%d\" viewBox=\"0 0 %d %d\" font-size=\"%d\">"
            "<image width=\"%d\" height=\"%d\" href=\"",
            image->width, image->width, image->height, image->width / LABELS_DOWN_THE_WIDTH + 1,
            image->width, image->height);
    cr_html_image_uri(out, image, arena);
    fputs("\"/>\n", out);
}

static void write_box(FILE *out, const cr_box *box, cr_line_kind kind) {
    const cr_frame *frame = &box->frame;
    float rise = frame->slope * (frame->right - frame->left) / 2;
    float top = frame->middle - frame->size / 2, bottom = top + frame->size;
    // Unlikely boxes often lie on another field's line, so their labels go below it.
    bool likely = box->score > 0;
    fprintf(out,
            "<g color=\"%s\"%s><polygon points=\"%.1f,%.1f %.1f,%.1f %.1f,%.1f %.1f,%.1f\"/>"
            "<text x=\"%.1f\" y=\"%.1f\" dy=\"%s\">%s %.1f</text></g>\n",
            LINES[kind].colour, likely ? "" : " class=\"unlikely\"", frame->left, top - rise,
            frame->right, top + rise, frame->right, bottom + rise, frame->left, bottom - rise,
            frame->left, (likely ? top : bottom) - rise, likely ? "-0.3em" : "1em",
            LINES[kind].name, box->score);
}

static void write_boxes(FILE *out, const cr_check *check, cr_arena *arena) {
    static const char *const KINDS[CR_PAGE_KINDS] = {"US",          "Canada", "India",
                                                     "upside down", "a back", "no check"};
    fputs("<h2>Boxes</h2>\n", out);
    open_picture(out, &check->page.image, arena);
    for (int kind = 0; kind < CR_LINE_OTHER; kind++) {
        cr_box boxes[SHOWN_BOXES];
        int count = cr_locate_boxes(&check->located, kind, LEAST_SHOWN_BOX, SHOWN_BOXES, boxes);
        while (count--) {
            write_box(out, &boxes[count], kind);
        }
    }
    fputs("</svg>\n<p class=\"faint\">Scores are log odds; dashed boxes are below 0. The page is",
          out);
    for (int kind = 0; kind < CR_PAGE_KINDS; kind++) {
        fprintf(out, "%s %s %.3f", kind ? "," : ":", KINDS[kind], check->kinds[kind]);
    }
    fputs(".</p>\n", out);
}

static void write_number(FILE *out, double number) {
    fprintf(out, "<td class=\"number\">%.5f</td>", number);
}

static void write_joint(FILE *out, const cr_joint *joint, double threshold) {
    fputs("<h2>Figures and words together</h2>\n<table>\n<tr><th>both say</th><th>probability</th>"
          "<th>log, by the figures</th><th>log, by the words</th></tr>\n",
          out);
    for (const cr_candidate *c = joint->candidates; c < joint->candidates + joint->count; c++) {
        fprintf(out, "<tr><td><code>%s</code></td>", c->value.text);
        write_number(out, c->confidence);
        fprintf(out, "<td class=\"number\">%.2f</td><td class=\"number\">%.2f</td></tr>\n",
                c->sides[CR_COURTESY], c->sides[CR_LEGAL]);
    }
    fputs("<tr><td>they differ</td>", out);
    write_number(out, joint->differ);
    fputs("</tr>\n<tr><td>one says nothing</td>", out);
    write_number(out, joint->unread);
    fprintf(out, "</tr>\n</table>\n<p class=\"faint\">The threshold is %.5f.</p>\n", threshold);
}

static void write_outcome(FILE *out, const char *value, const char *otherwise, float score) {
    fprintf(out, "<tr><td>%s<code>", otherwise);
    cr_html_text(out, value);
    fputs("</code></td>", out);
    write_number(out, expf(score));
    fprintf(out, "<td class=\"number\">%.2f</td></tr>\n", score);
}

static void write_field(FILE *out, const cr_field *field, const checkread_item *item,
                        checkread_field_kind kind, cr_arena *arena) {
    const checkread_field *result = &item->fields[kind];
    if (!field->recognizer) { // a page with no check is not read to the end
        return;
    }
    fprintf(out, "<h2>Field: %s</h2>\n<p>", checkread_field_name(kind));
    if (result->present) {
        fputs("Given as <code>", out);
        cr_html_text(out, result->text);
        fprintf(out, "</code> with confidence %.5f: %s.", result->confidence,
                result->accepted ? "accepted" : "not accepted");
    } else {
        fputs("Given as blank.", out);
    }
    fputs("</p>\n<table>\n<tr><th>reading</th><th>probability</th><th>log</th></tr>\n", out);
    for (int i = 0; i < field->reading_count; i++) {
        write_outcome(out, field->readings[i].value.text, "", field->readings[i].score);
    }
    write_outcome(out, "", "garbage", field->garbage);
    if (field->located) {
        write_outcome(out, "", "absent", field->absent);
    }
    fputs("</table>\n<ol>\n", out);
    for (int i = 0; i < field->look_count; i++) {
        fputs("<li>", out);
        cr_explain_look(out, field->looks[i], arena);
        fputs("</li>\n", out);
    }
    fputs("</ol>\n", out);
}

static void write_decision(FILE *out, const checkread_item *item) {
    fprintf(out, "<p id=\"decision\"><strong class=\"%s\">%s</strong>",
            item->decision == CHECKREAD_ACCEPT ? "good" : "doubt",
            checkread_decision_name(item->decision));
    if (item->amount_count) {
        fprintf(out, " %s %s", cr_money_plain(item->amounts[0].cents).text,
                cr_currency(item->locale));
    }
    fputs(item->reasons ? ". Reasons: " : "", out);
    cr_write_names(out, item->reasons, cr_reason_words, "; ");
    fputs(item->flags ? ". Flags: " : "", out);
    cr_write_names(out, item->flags, cr_flag_words, "; ");
    fputs("</p>\n", out);
}

void cr_explain_page(FILE *out, const cr_explanation *explanation, cr_arena *arena) {
    const checkread_item *item = &explanation->item;
    const cr_check *check = explanation->check;
    cr_html_begin(out, explanation->source);
    fprintf(out, "%s<h1>", STYLE);
    cr_html_text(out, explanation->source);
    fprintf(out, ", item %d</h1>\n", item->item);
    write_decision(out, item);
    if (check) {
        write_boxes(out, check, arena);
        if (!(check->reasons & CHECKREAD_REASON_NO_CHECK)) {
            write_joint(out, &check->joint, explanation->threshold);
        }
        write_field(out, &check->amounts[CR_COURTESY], item, CHECKREAD_COURTESY, arena);
        write_field(out, &check->amounts[CR_LEGAL], item, CHECKREAD_LEGAL, arena);
        write_field(out, &check->date, item, CHECKREAD_DATE, arena);
        write_field(out, &check->payee, item, CHECKREAD_PAYEE, arena);
        write_field(out, &check->micr, item, CHECKREAD_MICR, arena);
    } else {
        open_picture(out, explanation->crop->image, arena);
        fputs("</svg>\n", out);
        write_field(out, explanation->crop, item, explanation->kind, arena);
    }
    fputs("<p class=\"faint\">Under each strip, the first row is the best path that the grammar "
          "allows, where ¿ is a letter taken as misspelt. The second is the best path with no "
          "grammar. Point at a character for its probabilities.</p>\n",
          out);
    cr_html_end(out);
}
