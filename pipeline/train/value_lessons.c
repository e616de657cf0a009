#include "pipeline/train/value_lessons.h"

#include "base/common.h"
#include "nn/loss.h"
#include "pipeline/stages/alphabet.h"
#include "pipeline/stages/spelling.h"
#include "pipeline/train/text_loss.h"

const char CR_GARBAGE[] = "?"; // known by its address

// Log probabilities. Two sides that agree need less to overrule a label than one crop does.
constexpr float SURE = -0.1F;
constexpr float WRONG_SIDE = -7;
constexpr float WRONG_CROP = -16;

// The decision learns only where some amount is this likely on both sides. Checks that nobody could
// read would otherwise teach it to mistrust both.
constexpr float CONTENDER = -7;

static bool contradicts(const cr_field *field, const char *label, float wrong) {
    return cr_field_best_score(field) > SURE &&
           (*label ? cr_field_score(field, label) : field->absent) < wrong;
}

// The label as the field's grammar would write it.
static const char *as_value(const cr_field *field, const char *label) {
    if (field->language.kind != CR_GRAMMAR_TEXT || !*label) {
        return label == CR_GARBAGE ? nullptr : label;
    }
    char *text = cr_to_alphabet(label, field->arena);
    for (char *c = text; c && *c; c++) {
        *c = (char)cr_lower_case(*c);
    }
    return text;
}

// Infinite if no path yields the label.
static float learn_outcome(cr_pupil *pupil, cr_field *field, const char *label) {
    float loss = -cr_field_outcome_backward(field, as_value(field, label), -1, pupil->gradients);
    cr_pupil_note(pupil, CR_LOSS_VALUE, loss, 1);
    return loss;
}

static void finish_field(cr_pupil *pupil, cr_field *field, bool attended) {
    int columns =
        cr_field_backward(field, pupil->frozen & CR_FREEZE_SEGMENTS,
                          !attended || pupil->frozen & CR_FREEZE_RECOGNIZER, pupil->gradients);
    pupil->work +=
        columns / (field->language.kind == CR_GRAMMAR_MICR ? CR_MICR_COLUMNS_PER_WORK : 1);
}

static cr_field read_field(cr_pupil *pupil, cr_check *check, checkread_field_kind kind,
                           checkread_locale locale, const cr_cut *change) {
    static const cr_line_kind LINES[] = {[CHECKREAD_COURTESY] = CR_LINE_COURTESY,
                                         [CHECKREAD_LEGAL] = CR_LINE_LEGAL,
                                         [CHECKREAD_DATE] = CR_LINE_DATE,
                                         [CHECKREAD_PAYEE] = CR_LINE_PAYEE,
                                         [CHECKREAD_MICR] = CR_LINE_MICR};
    cr_field field = cr_field_for(pupil->model, kind, locale, &check->page.image, &check->located,
                                  &pupil->arena);
    field.first_change = *change;
    cr_field_read_page(&field, LINES[kind]);
    return field;
}

static float learn_amount(cr_pupil *pupil, cr_check *check, const cr_targets *targets,
                          const cr_cut *change) {
    const char *amount = targets->values[CHECKREAD_WHOLE_CHECK];
    const char *const *labels = &targets->values[CHECKREAD_COURTESY];
    cr_field *sides = check->amounts;
    bool wrong = targets->doubted && amount && *amount;
    for (int side = 0; side < CR_SIDES; side++) {
        sides[side] = read_field(pupil, check, (checkread_field_kind)(CHECKREAD_COURTESY + side),
                                 targets->locale, change);
        wrong = wrong && contradicts(&sides[side], amount, WRONG_SIDE);
    }
    if (wrong) {
        return NAN;
    }
    // Where only the words bear the label out, the figures may be in a place that is new to us.
    if (targets->doubted && amount && *amount &&
        cr_field_score(&sides[CR_COURTESY], amount) < WRONG_SIDE &&
        cr_field_score(&sides[CR_LEGAL], amount) > WRONG_SIDE) {
        cr_field_search_page(&sides[CR_COURTESY], CR_LINE_COURTESY, amount);
    }
    float loss = 0;
    if (amount) {
        check->joint = cr_join(pupil->model->decision, sides, amount);
        const float *best = check->joint.candidates[0].sides;
        if (check->joint.count && cr_minf(best[CR_COURTESY], best[CR_LEGAL]) > CONTENDER) {
            loss = cr_join_backward(pupil->model->decision, &check->joint, sides, amount, 1,
                                    pupil->gradients);
        }
    }
    for (int side = 0; side < CR_SIDES; side++) {
        loss += labels[side] ? learn_outcome(pupil, &sides[side], labels[side]) : 0;
        finish_field(pupil, &sides[side], true);
    }
    return loss;
}

float cr_learn_check(cr_pupil *pupil, cr_check *check, const cr_targets *targets,
                     const cr_cut *change) {
    const char *const *values = targets->values;
    float loss = 0;
    if (values[CHECKREAD_WHOLE_CHECK] || values[CHECKREAD_COURTESY] || values[CHECKREAD_LEGAL]) {
        loss = learn_amount(pupil, check, targets, change);
    }
    checkread_locale locale = targets->locale ? targets->locale : cr_check_locale(check);
    for (int kind = CHECKREAD_DATE; kind <= CHECKREAD_MICR && !isnan(loss); kind++) {
        if (values[kind]) {
            cr_field field = read_field(pupil, check, (checkread_field_kind)kind, locale, change);
            const char *value = as_value(&field, values[kind]);
            if (!targets->doubted || !value || !contradicts(&field, value, WRONG_CROP)) {
                loss += learn_outcome(pupil, &field, values[kind]);
                finish_field(pupil, &field, true);
            }
        }
    }
    cr_box signature;
    if (targets->is_signed &&
        cr_locate_boxes(&check->located, CR_LINE_SIGNATURE, FST_NEVER, 1, &signature)) {
        loss += nn_logistic_loss(signature.score, targets->is_signed[0] == 'y', 1,
                                 &check->located.gradient[signature.source]);
    }
    return loss;
}

float cr_learn_crop(cr_pupil *pupil, const cr_image *image, const cr_cut *cut,
                    checkread_field_kind kind, const char *value, bool doubted) {
    cr_field field =
        cr_field_for(pupil->model, kind, CHECKREAD_LOCALE_AUTO, image, nullptr, &pupil->arena);
    field.training = true;
    cr_field_read_crop(&field, cut);
    if (doubted && *value && contradicts(&field, value, WRONG_CROP)) {
        return NAN;
    }
    float loss = learn_outcome(pupil, &field, value);
    // An untrained recognizer's pruned lattice lacks the value, and would never get a gradient.
    if (kind == CHECKREAD_DIGITS && value != CR_GARBAGE && isinf(loss)) {
        const cr_line *line = &field.looks[0]->line;
        if (!(pupil->frozen & CR_FREEZE_RECOGNIZER) &&
            isfinite(cr_text_loss(line, value, nullptr, 1, &pupil->arena))) {
            cr_recognize_backward(line, pupil->frozen & CR_FREEZE_SEGMENTS, pupil->gradients,
                                  &pupil->arena);
            pupil->work += line->segments.spans.width / 2;
        }
    }
    finish_field(pupil, &field, !doubted || cr_pupil_attends(pupil, loss));
    return loss;
}
