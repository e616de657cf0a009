#include "pipeline/train/score_sheet.h"

#include "base/common.h"

#include <stdio.h>

static const struct {
    double rate;
    const char *key, *words;
} TARGETS[CR_MAX_REMARKS] = {{0.01, "read_rate_at_1_in_100", "read rate at 1% misread"},
                             {0.001, "read_rate_at_1_in_1000", "read rate at 0.1% misread"}};

const char *cr_scored_name(checkread_field_kind kind) {
    return kind == CHECKREAD_WHOLE_CHECK ? "amount" : checkread_field_name(kind);
}

static void add_figure(cr_score_sheet *sheet, checkread_field_kind kind, const char *key,
                       const char *words, cr_share share, long total) {
    if (total) {
        sheet->figures[sheet->figure_count++] =
            (cr_figure){kind, key, words, share, lround(share.value * total), total};
    }
}

static void add_count(cr_score_sheet *sheet, checkread_field_kind kind, const char *key,
                      const char *words, long count, long total) {
    add_figure(sheet, kind, key, words, cr_share_of(count, total), total);
}

static void add_amount(cr_score_sheet *sheet, const cr_outcome *outcomes, cr_arena *arena) {
    const checkread_field_kind kind = CHECKREAD_WHOLE_CHECK;
    const cr_field_scores *scores = &sheet->fields[kind];
    add_count(sheet, kind, nullptr, "right", scores->right, scores->payable);
    add_count(sheet, kind, "read_rate", "read rate", scores->accepted - scores->accepted_wrong,
              scores->payable);
    add_count(sheet, kind, "misread_rate", "misread rate", scores->accepted_wrong,
              scores->accepted);
    for (int i = 0; scores->payable && i < CR_COUNT(TARGETS); i++) {
        cr_share share = cr_read_rate_at(outcomes, sheet->examples, kind, TARGETS[i].rate, arena);
        add_figure(sheet, kind, TARGETS[i].key, TARGETS[i].words, share, scores->payable);
        long read = lround(share.value * scores->payable);
        int needed = cr_checks_to_prove(TARGETS[i].rate);
        if (read < needed) {
            snprintf(sheet->remarks[sheet->remark_count++], CR_REMARK_BYTES,
                     "Too few checks to prove %g%% misread: that takes %d accepted with none "
                     "wrong, and here are %ld.",
                     100 * TARGETS[i].rate, needed, read);
        }
    }
}

static double gravity(const cr_mistake *mistake) {
    int rank = mistake->mark.accepted * (1 + (mistake->kind == CHECKREAD_WHOLE_CHECK));
    return 2.0 * rank + mistake->mark.confidence;
}

static void offer_mistake(cr_score_sheet *sheet, cr_mistake mistake) {
    const cr_mark *mark = &mistake.mark;
    bool rightly_reviewed = mistake.kind == CHECKREAD_WHOLE_CHECK && mark->blank && !mark->accepted;
    if (!mark->labelled || mark->right || rightly_reviewed) {
        return;
    }
    int place = sheet->mistake_count;
    for (; place > 0 && gravity(&sheet->mistakes[place - 1]) < gravity(&mistake); place--) {
        sheet->mistakes[place] = sheet->mistakes[place - 1];
    }
    sheet->mistakes[place] = mistake;
    sheet->mistake_count = cr_min(sheet->mistake_count + 1, CR_MAX_MISTAKES);
}

cr_score_sheet *cr_score_sheet_of(const cr_outcome *outcomes, int count, cr_arena *arena) {
    cr_score_sheet *sheet = CR_ZEROS(arena, cr_score_sheet, 1);
    sheet->examples = count;
    sheet->curve = cr_read_curve(outcomes, count, arena);
    for (checkread_field_kind kind = 0; kind < CHECKREAD_FIELD_KINDS; kind++) {
        cr_field_scores scores = sheet->fields[kind] = cr_score_field(outcomes, count, kind);
        if (kind == CHECKREAD_WHOLE_CHECK) {
            add_amount(sheet, outcomes, arena);
        } else {
            add_count(sheet, kind, nullptr, "right", scores.right, scores.labelled);
        }
        if (kind == CHECKREAD_DIGITS) {
            add_figure(sheet, kind, "digits_read_rate_at_1_in_100", TARGETS[0].words,
                       cr_read_rate_at(outcomes, count, kind, TARGETS[0].rate, arena),
                       scores.payable);
        }
        if (kind == CHECKREAD_PAYEE || kind == CHECKREAD_TEXT) {
            add_figure(sheet, kind, kind == CHECKREAD_TEXT ? "text_cer" : "payee_cer",
                       "character errors", cr_character_errors(outcomes, count, kind, arena),
                       scores.length);
        }
    }
    for (int i = 0; i < count; i++) {
        sheet->failed += outcomes[i].failed;
        for (checkread_field_kind kind = 0; !outcomes[i].failed && kind < CHECKREAD_FIELD_KINDS;
             kind++) {
            offer_mistake(sheet, (cr_mistake){i, kind, outcomes[i].marks[kind]});
        }
    }
    return sheet;
}
