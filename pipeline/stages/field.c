#include "pipeline/stages/field.h"

#include "base/common.h"
#include "fst/paths.h"
#include "nn/exponential.h"
#include "pipeline/stages/alphabet.h"

// Most lines are plain, and a narrow search finds them.
static const cr_search QUICK = {9, 10, false}, WIDE = {12, 13, true};
constexpr float UNLIKELY_LOOK = 3;    // below the first box, it gets the narrow search only
constexpr float QUICK_IS_ENOUGH = -6; // log score of its readings

enum { READING_BOXES = 3, TRAINING_BOXES = 4 };
constexpr float LEAST_BOX = -7;
constexpr float READING_BOX_GAP = 6;
constexpr float TRAINING_BOX_GAP = 9;
constexpr float LIKELY_LOOK = -2;      // only these are searched again for a lost label
constexpr float SECOND_LINE_DOUBT = 3; // log odds within which both ways are read

static float softplus(float x) {
    return fst_log_add(0, x);
}

static void interpret(const cr_field *field, cr_look *look, bool quick) {
    cr_interpretation *result = &look->interpretation;
    // Without a grammar to satisfy, a wider search finds nothing new.
    bool free = field->language.kind >= CR_GRAMMAR_MICR && !field->language.constraint;
    bool unlikely = look->score < field->looks[0]->score - UNLIKELY_LOOK;
    if (unlikely || ((quick || free) && !field->training)) {
        cr_interpret(&field->language, &look->line, QUICK, result, field->arena);
        if (unlikely || free ||
            (result->total > QUICK_IS_ENOUGH && result->garbage < result->total - 1)) {
            return;
        }
    }
    cr_interpret(&field->language, &look->line, WIDE, result, field->arena);
}

static cr_strip cut_out(const cr_field *field, cr_cut cut, const cr_cut *change) {
    cut = cr_changed_cut(cut, change);
    cut.stretch *= field->stretch;
    return cr_strip_cut(field->image, &cut, &field->recognizer->shape, field->arena);
}

static void add_look(cr_field *field, const cr_look *plan, const cr_cut *change) {
    cr_look *look = field->looks[field->look_count++] = CR_TAKE(field->arena, cr_look, 1);
    *look = *plan;
    look->strip = cut_out(field, look->cut, change);
    if (look->runs_on) {
        cr_strip second = cut_out(field, cr_usual_cut(look->second.frame), change);
        look->strip = cr_strip_join(&look->strip, &second, field->arena);
    }
    cr_recognize(field->recognizer, look->strip.ink, WIDE.depth, field->training, &look->line,
                 field->arena);
    interpret(field, look, change == &field->first_change);
}

static float sum_over_looks(const cr_field *field, const char *value, bool insist,
                            cr_support *supports) {
    float score = FST_NEVER;
    for (int i = 0; i < field->look_count; i++) {
        const cr_look *look = field->looks[i];
        supports[i] = cr_interpret_value(&look->interpretation, value,
                                         insist && look->prior > LIKELY_LOOK, field->arena);
        score = fst_log_add(score, look->prior + supports[i].score);
    }
    return cr_minf(score, 0);
}

float cr_field_score(const cr_field *field, const char *value) {
    for (int i = 0; i < field->reading_count; i++) {
        if (strcmp(field->readings[i].value.text, value) == 0) {
            return field->readings[i].score;
        }
    }
    cr_support supports[CR_MAX_LOOKS];
    cr_arena_mark mark = cr_arena_here(field->arena);
    float score = sum_over_looks(field, value, false, supports);
    cr_arena_rewind(field->arena, mark);
    return score;
}

static void offer_reading(cr_field *field, const cr_value *value) {
    for (int i = 0; i < field->reading_count; i++) {
        if (strcmp(field->readings[i].value.text, value->text) == 0) {
            return;
        }
    }
    cr_reading reading = {*value, cr_field_score(field, value->text)};
    int place = field->reading_count;
    field->reading_count += place < CR_MAX_READINGS;
    for (; place > 0 && field->readings[place - 1].score < reading.score; place--) {
        if (place < CR_MAX_READINGS) {
            field->readings[place] = field->readings[place - 1];
        }
    }
    if (place < CR_MAX_READINGS) {
        field->readings[place] = reading;
    }
}

static void weigh_looks(cr_field *field) {
    float absent = field->located ? 0 : FST_NEVER, total = absent;
    for (int i = 0; i < field->look_count; i++) {
        total = fst_log_add(total, field->looks[i]->score);
    }
    field->absent = absent - total;
    field->garbage = FST_NEVER;
    field->reading_count = 0;
    for (int i = 0; i < field->look_count; i++) {
        cr_look *look = field->looks[i];
        look->prior = look->score - total;
        field->garbage = fst_log_add(field->garbage, look->prior + look->interpretation.garbage -
                                                         look->interpretation.total);
    }
    // Only amounts are weighed against each other; elsewhere the best value's score says enough.
    int wanted = field->language.kind <= CR_GRAMMAR_LEGAL ? CR_MAX_READINGS : 1;
    for (int i = 0; i < field->look_count; i++) {
        cr_value values[CR_MAX_READINGS];
        int count =
            cr_interpret_best(&field->looks[i]->interpretation, wanted, values, field->arena);
        for (int k = 0; k < count; k++) {
            offer_reading(field, &values[k]);
        }
    }
}

// The best second line, if it lies just below the first.
static cr_box second_line(const cr_field *field, const cr_box *first) {
    cr_box second;
    bool found =
        cr_locate_boxes(field->located, CR_LINE_LEGAL_SECOND, -SECOND_LINE_DOUBT, 1, &second);
    float drop = found ? (second.frame.middle - first->frame.middle) / first->frame.size : 0;
    return drop > 0.7F && drop < 5 ? second : (cr_box){.source = -1};
}

void cr_field_read_page(cr_field *field, cr_line_kind kind) {
    cr_box boxes[TRAINING_BOXES];
    int count = cr_locate_boxes(field->located, kind, field->training ? FST_NEVER : LEAST_BOX,
                                field->training ? TRAINING_BOXES : READING_BOXES, boxes);
    // A box that is unsure of itself leaves room for the others, however low they score.
    float gap = field->training ? TRAINING_BOX_GAP : READING_BOX_GAP;
    for (int i = 0; i < count && boxes[i].score > boxes[0].score - gap; i++) {
        cr_look plan = {.box = boxes[i], .second.source = -1, .cut = cr_usual_cut(boxes[i].frame)};
        if (kind == CR_LINE_LEGAL) {
            plan.second = second_line(field, &boxes[i]);
        }
        float odds = plan.second.source < 0 ? FST_NEVER : plan.second.score;
        if (odds < SECOND_LINE_DOUBT) {
            plan.score = boxes[i].score - softplus(odds);
            add_look(field, &plan, &field->first_change);
        }
        if (plan.second.source >= 0) {
            plan.runs_on = true;
            plan.score = boxes[i].score - softplus(-odds);
            add_look(field, &plan, &field->first_change);
        }
    }
    weigh_looks(field);
}

void cr_field_search_page(cr_field *field, cr_line_kind kind, const char *value) {
    enum { SEARCHED_BOXES = 40 };
    constexpr float FOUND = -4;
    cr_box boxes[SEARCHED_BOXES];
    int count = cr_locate_boxes(field->located, kind, FST_NEVER, SEARCHED_BOXES, boxes);
    for (int i = field->look_count; i < count && field->look_count < CR_MAX_LOOKS; i++) {
        cr_arena_mark mark = cr_arena_here(field->arena);
        add_look(field,
                 &(cr_look){boxes[i],
                            {.source = -1},
                            .cut = cr_usual_cut(boxes[i].frame),
                            .score = boxes[i].score},
                 &field->first_change);
        const cr_interpretation *read = &field->looks[field->look_count - 1]->interpretation;
        if (cr_interpret_value(read, value, false, field->arena).score > FOUND) {
            weigh_looks(field);
            return;
        }
        field->look_count--;
        cr_arena_rewind(field->arena, mark);
    }
}

void cr_field_read_crop(cr_field *field, const cr_cut *cut) {
    add_look(field, &(cr_look){.box = {cut->frame, 0, -1}, .second.source = -1, .cut = *cut},
             &field->first_change);
    weigh_looks(field);
}

static cr_look *likeliest_look(const cr_field *field) {
    cr_look *best = nullptr;
    for (int i = 0; i < field->look_count; i++) {
        best = !best || field->looks[i]->score > best->score ? field->looks[i] : best;
    }
    return best;
}

void cr_field_look_again(cr_field *field) {
    static const cr_cut CHANGES[] = {{{.middle = 0.04F, .size = 0.87F}, 1.7F, 1.7F, 1},
                                     {{.middle = -0.04F, .size = 1.13F}, 0.7F, 1, 1.2F}};
    cr_look *best = likeliest_look(field);
    if (!best || field->look_count + CR_COUNT(CHANGES) > CR_MAX_LOOKS) {
        return;
    }
    best->score -= logf(1 + CR_COUNT(CHANGES));
    interpret(field, best, false);
    for (int i = 0; i < CR_COUNT(CHANGES); i++) {
        add_look(field, best, &CHANGES[i]);
    }
    weigh_looks(field);
}

static float expected_struck(const cr_look *look) {
    const fst_graph *lattice = &look->interpretation.characters;
    float count = 0;
    for (int i = 0; i < lattice->arc_count; i++) {
        fst_origin origin = lattice->origins[i];
        if (lattice->arcs[i].output == CR_STRUCK) {
            count += expf(look->line.segments.shares[origin.left] +
                          look->line.classes.values[origin.right]);
        }
    }
    return count;
}

cr_transcript cr_field_transcribe(const cr_field *field, const char *value) {
    cr_transcript transcript = {.look = likeliest_look(field)};
    if (!transcript.look) {
        return transcript;
    }
    cr_arena_mark mark = cr_arena_here(field->arena);
    fst_graph paths = transcript.look->interpretation.characters;
    cr_support supports[CR_MAX_LOOKS];
    if (value) {
        sum_over_looks(field, value, false, supports);
    }
    float best = FST_NEVER;
    for (int i = 0; i < field->look_count; i++) {
        const cr_look *look = field->looks[i];
        transcript.struck += expf(look->prior) * expected_struck(look);
        if (value && look->prior + supports[i].score > best) {
            best = look->prior + supports[i].score;
            transcript.look = look;
            paths = supports[i].paths;
        }
    }
    fst_sequence path = fst_viterbi(&paths, field->arena);
    for (int i = 0, length = 0; i < path.count && length + 1 < CR_MAX_VALUE; i++) {
        transcript.text.text[length] = (char)paths.arcs[path.items[i]].input;
        length += transcript.text.text[length] != 0;
    }
    cr_arena_rewind(field->arena, mark);
    return transcript;
}

bool cr_field_is_blank(const cr_field *field) {
    constexpr float LIKELY = -0.7F;
    constexpr float PLAUSIBLE = -1.5F;
    if (cr_field_best_score(field) > PLAUSIBLE) {
        return false;
    }
    return field->absent > LIKELY || !*cr_field_transcribe(field, nullptr).text.text;
}

float cr_field_outcome_backward(cr_field *field, const char *outcome, float scale,
                                float *gradients) {
    if (outcome && !*outcome) {
        field->absent_gradient += field->absent > FST_NEVER ? scale : 0;
        return field->absent;
    }
    cr_support supports[CR_MAX_LOOKS];
    float score = outcome ? sum_over_looks(field, outcome, false, supports) : field->garbage;
    if (outcome && score == FST_NEVER) {
        score = sum_over_looks(field, outcome, true, supports);
    }
    for (int i = 0; score > FST_NEVER && i < field->look_count; i++) {
        cr_look *look = field->looks[i];
        cr_interpretation *inside = &look->interpretation;
        float own = outcome ? supports[i].score : inside->garbage - inside->total;
        float share = scale * expf(look->prior + own - score);
        look->gradient += share;
        if (outcome) {
            cr_support_backward(inside, &supports[i], share, gradients, field->arena);
        } else {
            cr_garbage_backward(inside, share, gradients, field->arena);
        }
    }
    return score;
}

int cr_field_backward(cr_field *field, bool scores_frozen, bool recognizer_frozen,
                      float *gradients) {
    constexpr float NEGLIGIBLE = 1e-3F; // not worth the trunk's backward pass
    float total = field->absent_gradient;
    for (int i = 0; i < field->look_count; i++) {
        total += field->looks[i]->gradient;
    }
    int columns = 0;
    for (int i = 0; i < field->look_count; i++) {
        cr_look *look = field->looks[i];
        float gradient = look->gradient - total * expf(look->prior);
        if (field->located) {
            field->located->gradient[look->box.source] += gradient;
        }
        if (field->located && look->second.source >= 0) {
            field->located->gradient[look->second.source] +=
                gradient * ((float)look->runs_on - nn_logistic(look->second.score));
        }
        cr_interpret_backward(&look->interpretation, gradients, field->arena);
        float size = 0;
        for (int k = 0; k < look->interpretation.characters.arc_count; k++) {
            size += fabsf(look->interpretation.gradient[k]);
        }
        bool worthwhile = !recognizer_frozen && size > NEGLIGIBLE;
        if (worthwhile) {
            cr_recognize_backward(&look->line, scores_frozen, gradients, field->arena);
        }
        columns += look->line.segments.spans.width * (worthwhile ? 3 : 1) / 3;
    }
    return columns;
}
