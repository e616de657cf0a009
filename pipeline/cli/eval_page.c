#include "base/common.h"
#include "pipeline/api/picture.h"
#include "pipeline/cli/eval_formats.h"
#include "pipeline/output/html.h"
#include "pipeline/output/wording.h"

#include <stdlib.h>

enum { PLOT_WIDTH = 600, PLOT_HEIGHT = 280, TICKS = 5, CROP_MARGIN = 24 }; // pixels

static const char STYLE[] =
    "<style>\n"
    "#curve text { font-size: 12px; fill: var(--faint); }\n"
    "#curve line { stroke: var(--rule); }\n"
    "#curve polyline { fill: none; stroke: var(--accent); stroke-width: 2; }\n"
    "#curve circle { fill: var(--bad); }\n"
    ".mistake { margin-bottom: 1.25rem; }\n"
    ".mistake svg { display: block; border: 1px solid var(--rule); }\n"
    ".mistake rect { fill: none; stroke: var(--bad); }\n"
    "</style>\n";

static double misread_rate(const cr_curve_point *point) {
    return (double)point->wrong / cr_max(point->right + point->wrong, 1);
}

// The least round number that holds the whole curve.
static double top_of(const cr_curve *curve) {
    static const double TOPS[] = {0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1};
    const double *top = TOPS;
    for (int i = 0; i < curve->count; i++) {
        while (*top < misread_rate(&curve->points[i])) {
            top++;
        }
    }
    return *top;
}

static cr_point place_of(const cr_curve_point *point, const cr_curve *curve, double top) {
    return (cr_point){roundf((float)PLOT_WIDTH * point->right / curve->payable),
                      (float)round(PLOT_HEIGHT * (1 - misread_rate(point) / top))};
}

static void write_axes(FILE *out, double top) {
    for (int i = 0; i <= TICKS; i++) {
        int x = PLOT_WIDTH * i / TICKS, y = PLOT_HEIGHT * (TICKS - i) / TICKS;
        fprintf(out,
                "<line x1=\"%d\" x2=\"%d\" y2=\"%d\"/><line y1=\"%d\" y2=\"%d\" x2=\"%d\"/>"
                "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%d%%</text>"
                "<text x=\"-8\" y=\"%d\" text-anchor=\"end\">%g%%</text>\n",
                x, x, PLOT_HEIGHT, y, y, PLOT_WIDTH, x, PLOT_HEIGHT + 20, 100 * i / TICKS, y + 4,
                100 * top * i / TICKS);
    }
    fprintf(out,
            "<text x=\"-45\" y=\"-16\">misread rate</text>"
            "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">read rate</text>\n",
            PLOT_WIDTH / 2, PLOT_HEIGHT + 40);
}

static void write_curve(FILE *out, const cr_score_sheet *sheet) {
    const cr_curve *curve = &sheet->curve;
    const cr_field_scores *amount = &sheet->fields[CHECKREAD_WHOLE_CHECK];
    double top = top_of(curve);
    fprintf(out,
            "<h2>Read against misread</h2>\n<svg id=\"curve\" width=\"%d\" "
            "viewBox=\"-50 -30 %d %d\">\n",
            PLOT_WIDTH + 75, PLOT_WIDTH + 75, PLOT_HEIGHT + 80);
    write_axes(out, top);
    cr_point last = {0, PLOT_HEIGHT};
    fprintf(out, "<polyline points=\"%g,%g", last.x, last.y);
    for (int i = 0; i < curve->count; i++) {
        cr_point next = place_of(&curve->points[i], curve, top);
        if (next.x != last.x || next.y != last.y) {
            fprintf(out, " %g,%g", next.x, next.y);
        }
        last = next;
    }
    cr_curve_point used = {0, amount->accepted - amount->accepted_wrong, amount->accepted_wrong};
    cr_point dot = place_of(&used, curve, top);
    fprintf(out,
            "\"/>\n<circle cx=\"%g\" cy=\"%g\" r=\"5\"/>\n</svg>\n<p class=\"faint\">The line "
            "lowers the threshold from 1 to 0, and the dot is the one in use. Checks that go to "
            "review at any threshold keep the line short of 100%%.</p>\n",
            dot.x, dot.y);
}

// An amount, and a field that was not found, show the whole check.
static void write_crop(FILE *out, const checkread_picture *picture, checkread_field_kind kind) {
    checkread_box box = picture->boxes[kind];
    int left = 0, top = 0, right = picture->width, bottom = picture->height;
    if (box.width) {
        left = cr_clamp(box.x - 4 * CROP_MARGIN, 0, right - 1);
        top = cr_clamp(box.y - CROP_MARGIN, 0, bottom - 1);
        right = cr_clamp(box.x + box.width + 4 * CROP_MARGIN, left + 1, right);
        bottom = cr_clamp(box.y + box.height + CROP_MARGIN, top + 1, bottom);
    }
    fprintf(out,
            "<svg width=\"%d\" viewBox=\"%d %d %d %d\"><image width=\"%d\" height=\"%d\" href=\"",
            right - left, left, top, right - left, bottom - top, picture->width, picture->height);
    cr_html_data_uri(out, "image/jpeg", picture->jpeg, picture->size);
    fputs("\"/>", out);
    for (checkread_field_kind shown = CHECKREAD_COURTESY; shown < CHECKREAD_FIELD_KINDS; shown++) {
        box = picture->boxes[shown];
        if (shown == kind || (kind == CHECKREAD_WHOLE_CHECK && shown <= CHECKREAD_LEGAL)) {
            fprintf(out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/>", box.x, box.y,
                    box.width, box.height);
        }
    }
    fputs("</svg>\n", out);
}

static void write_value(FILE *out, const char *before, const char *value) {
    fprintf(out, "%s<code>", before);
    cr_html_text(out, *value ? value : "none");
    fputs("</code>", out);
}

static void write_mistake(FILE *out, const cli_evaluation *evaluation, const cr_mistake *mistake,
                          cr_arena *arena) {
    const cr_example *example = evaluation->examples[mistake->example];
    checkread_field_kind kind = mistake->kind;
    checkread_item item;
    cr_image image;
    cr_outcome again = cr_evaluate_one(evaluation->reader, example, &item, &image, arena, nullptr);
    fprintf(out, "<li class=\"mistake\"><strong>%s</strong>%s:", cr_scored_name(kind),
            mistake->mark.accepted ? ", <strong class=\"bad\">accepted</strong>" : "");
    write_value(out, " labelled ", cr_example_label(example, kind));
    cr_money_text amount = again.cents < 0 ? (cr_money_text){""} : cr_money_plain(again.cents);
    write_value(out, ", read ",
                kind == CHECKREAD_WHOLE_CHECK ? amount.text : item.fields[kind].value);
    fprintf(out, " with confidence %.4f", mistake->mark.confidence);
    if (kind == CHECKREAD_WHOLE_CHECK && item.reasons) {
        fputs("; to review: ", out);
        cr_write_names(out, item.reasons, cr_reason_words, "; ");
    }
    fputs("<br><span class=\"faint\">", out);
    cr_html_text(out, example->label.path);
    fprintf(out, ", item %d</span>\n", example->label.item);
    checkread_picture picture =
        again.failed ? (checkread_picture){} : cr_picture_make(&image, &item, arena);
    if (picture.jpeg) {
        write_crop(out, &picture, kind);
    }
    free(picture.jpeg);
    fputs("</li>\n", out);
}

void cli_eval_page(FILE *out, void *evaluation) {
    const cr_score_sheet *sheet = ((const cli_evaluation *)evaluation)->sheet;
    cr_html_begin(out, "checkread evaluation");
    fprintf(out, "%s<h1>Evaluation</h1>\n", STYLE);
    cli_eval_tables(out, evaluation, true);
    if (sheet->curve.payable) {
        write_curve(out, sheet);
    }
    fprintf(out, "<h2>Worst mistakes</h2>\n%s<ol>\n", sheet->mistake_count ? "" : "<p>None.</p>\n");
    cr_arena arena = {};
    for (int i = 0; i < sheet->mistake_count; i++) {
        write_mistake(out, evaluation, &sheet->mistakes[i], &arena);
        cr_arena_reset(&arena);
    }
    cr_arena_free(&arena);
    fputs("</ol>\n", out);
    cr_html_end(out);
}
