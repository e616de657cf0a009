#include "pipeline/cli/eval_formats.h"

#include <jansson.h>
#include <stdlib.h>

enum { COLUMNS = 5, CELL_BYTES = 48, JSON_DIGITS = 6 };

typedef struct {
    FILE *out;
    bool html;
    int widths[COLUMNS]; // negative for words, which stand to the left
} table;

typedef struct {
    char cells[COLUMNS][CELL_BYTES];
} row;

#define SET(row, column, ...) snprintf((row).cells[column], CELL_BYTES, __VA_ARGS__)

static void write_row(const table *style, const row *line, bool heading) {
    const char *tag = heading ? "th" : "td";
    fputs(!style->html ? "" : heading ? "<table>\n<tr>" : "<tr>", style->out);
    for (int i = 0; i < COLUMNS; i++) {
        if (style->html) {
            fprintf(style->out, "<%s%s>%s</%s>", tag,
                    style->widths[i] > 0 ? " class=\"number\"" : "", line->cells[i], tag);
        } else {
            fprintf(style->out, "%s%*s", i ? " " : "", style->widths[i], line->cells[i]);
        }
    }
    fputs(style->html ? "</tr>\n" : "\n", style->out);
}

static void write_figures(FILE *out, const cr_score_sheet *sheet, bool html) {
    const table style = {out, html, {-9, -25, 8, 18, 16}};
    write_row(&style, &(row){{"field", "figure", "value", "95% interval", "count"}}, true);
    for (const cr_figure *f = sheet->figures; f < sheet->figures + sheet->figure_count; f++) {
        int decimals = f->share.high < 0.01 ? 3 : 1; // for misread rates
        row line;
        SET(line, 0, "%s", f->key ? "" : cr_scored_name(f->kind));
        SET(line, 1, "%s", f->words);
        SET(line, 2, "%.*f%%", decimals, 100 * f->share.value);
        SET(line, 3, "%.*f to %.*f%%", decimals, 100 * f->share.low, decimals, 100 * f->share.high);
        SET(line, 4, "%ld of %ld", f->count, f->total);
        write_row(&style, &line, false);
    }
    fputs(html ? "</table>\n<br>\n" : "\n", out);
}

static void write_counts(FILE *out, const cr_score_sheet *sheet, bool html) {
    const table style = {out, html, {-9, 9, 10, 20, 28}};
    write_row(
        &style,
        &(row){{"field", "labelled", "accepted", "accepted and wrong", "of those, labelled none"}},
        true);
    for (checkread_field_kind kind = 0; kind < CHECKREAD_FIELD_KINDS; kind++) {
        const cr_field_scores *scores = &sheet->fields[kind];
        row line;
        SET(line, 0, "%s", cr_scored_name(kind));
        SET(line, 1, "%d", scores->labelled);
        SET(line, 2, "%d", scores->accepted);
        SET(line, 3, "%d", scores->accepted_wrong);
        SET(line, 4, "%d", scores->accepted_blank);
        if (scores->labelled) {
            write_row(&style, &line, false);
        }
    }
    fputs(html ? "</table>\n" : "", out);
}

void cli_eval_tables(FILE *out, const cli_evaluation *evaluation, bool html) {
    const cr_score_sheet *sheet = evaluation->sheet;
    fprintf(out, "%s%d example%s", html ? "<p>" : "", sheet->examples,
            sheet->examples == 1 ? "" : "s");
    if (sheet->failed) {
        fprintf(out, ", of which %d did not load and count as unread", sheet->failed);
    }
    if (sheet->fields[CHECKREAD_WHOLE_CHECK].labelled) {
        fprintf(out, "; amounts are accepted from a confidence of %g",
                evaluation->reader->threshold);
    }
    fputs(html ? ".</p>\n" : ".\n\n", out);
    write_figures(out, sheet, html);
    write_counts(out, sheet, html);
    for (int i = 0; i < sheet->remark_count; i++) {
        fputs(html ? "<p class=\"doubt\">" : i ? "" : "\n", out);
        fprintf(out, "%s%s\n", sheet->remarks[i], html ? "</p>" : "");
    }
}

// Takes `value` over. Not 0 if memory ran out, here or in making it.
static int put(json_t *object, const char *name, const char *suffix, json_t *value) {
    char key[2 * CELL_BYTES];
    snprintf(key, sizeof key, "%s%s", name, suffix);
    return json_object_set_new(object, key, value);
}

bool cli_eval_json(FILE *out, const cli_evaluation *evaluation) {
    const cr_score_sheet *sheet = evaluation->sheet;
    json_t *all = json_pack("{si si sf}", "n", sheet->examples, "failed", sheet->failed,
                            "threshold", evaluation->reader->threshold);
    int failed = 0;
    for (const cr_figure *f = sheet->figures; f < sheet->figures + sheet->figure_count; f++) {
        const char *key = f->key ? f->key : cr_scored_name(f->kind);
        failed |= put(all, key, "", json_real(100 * f->share.value));
        failed |=
            put(all, key, "_interval", json_pack("[ff]", 100 * f->share.low, 100 * f->share.high));
    }
    for (checkread_field_kind kind = 0; kind < CHECKREAD_FIELD_KINDS; kind++) {
        const cr_field_scores *scores = &sheet->fields[kind];
        char prefix[CELL_BYTES] = "";
        if (kind != CHECKREAD_WHOLE_CHECK) {
            snprintf(prefix, sizeof prefix, "%s_", cr_scored_name(kind));
        }
        if (scores->labelled) {
            failed |= put(all, prefix, "labelled", json_integer(scores->labelled));
            failed |= put(all, prefix, "accepted", json_integer(scores->accepted));
            failed |= put(all, prefix, "accepted_wrong", json_integer(scores->accepted_wrong));
            failed |= put(all, prefix, "accepted_none", json_integer(scores->accepted_blank));
        }
    }
    json_t *remarks = json_array();
    for (int i = 0; i < sheet->remark_count; i++) {
        failed |= json_array_append_new(remarks, json_string(sheet->remarks[i]));
    }
    failed |= put(all, "remarks", "", remarks);
    failed = failed || json_dumpf(all, out, JSON_REAL_PRECISION(JSON_DIGITS));
    json_decref(all);
    return !failed && fputc('\n', out) != EOF;
}
