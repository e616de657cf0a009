#include "pipeline/train/course.h"

#include "pipeline/stages/reader.h"
#include "pipeline/stages/spelling.h"
#include "pipeline/train/box_loss.h"
#include "pipeline/train/generated_lessons.h"
#include "pipeline/train/line_lessons.h"
#include "pipeline/train/value_lessons.h"

constexpr float SPLICED_SHARE = 0.33F;  // of lessons on lines of text
constexpr float FIGURES_FREEDOM = 0.6F; // digits lean and stretch less than words do

// The check that the reader would give as this item.
static cr_check *find_check(cr_pupil *pupil, const cr_loaded *loaded) {
    cr_arena *arena = &pupil->arena;
    cr_region regions[CR_MAX_REGIONS];
    int count = cr_page_find(&loaded->image, arena, regions);
    if (count > 1) {
        cr_reader reader = cr_reader_of(pupil->model, &(checkread_options){});
        count = cr_read_regions(&reader, &loaded->image, regions, count, arena,
                                CR_TAKE(arena, checkread_item, CR_MAX_REGIONS));
    }
    return loaded->check < count
               ? cr_check_locate(pupil->model, &loaded->image, &regions[loaded->check], true, arena)
               : nullptr;
}

static float learn_whole_check(cr_pupil *pupil, const cr_example *example,
                               const cr_loaded *loaded) {
    cr_check *check = find_check(pupil, loaded);
    if (!check) {
        return NAN;
    }
    cr_targets targets = {.is_signed = example->label.values[CR_LABEL_SIGNED], .doubted = true};
    for (int kind = 0; kind <= CHECKREAD_MICR; kind++) {
        targets.values[kind] = cr_example_label(example, (checkread_field_kind)kind);
    }
    cr_cut change = cr_jitter_cut(CR_UNCHANGED, &pupil->random);
    change.frame.slope = 0; // what suits a short line would lose a long one
    float loss = cr_learn_check(pupil, check, &targets, &change);
    const char *amount = targets.values[CHECKREAD_WHOLE_CHECK];
    if (amount && *amount) {
        cr_front_loss(&check->located);
    }
    cr_pupil_teach_locator(pupil, &check->located);
    return loss;
}

static float learn_crop(cr_pupil *pupil, const cr_example *example, const cr_loaded *loaded) {
    const char *label = cr_example_label(example, loaded->field);
    if (loaded->field == CHECKREAD_MICR || loaded->field == CHECKREAD_TEXT ||
        loaded->field == CHECKREAD_PAYEE) { // the label is the exact text
        const char *text = cr_to_alphabet(label, &pupil->arena);
        cr_learn_scanned_crop(pupil, &loaded->image, text ? text : "",
                              loaded->field == CHECKREAD_MICR);
        return 0;
    }
    cr_cut cut;
    cr_image worn = cr_vary_crop(pupil, &loaded->image, FIGURES_FREEDOM, &cut);
    return cr_learn_crop(pupil, &worn, &cut, loaded->field, *label ? label : CR_GARBAGE, true);
}

void cr_course_lesson(const void *context, cr_pupil *pupil) {
    const cr_course *course = context;
    if (!course->count || cr_chance(&pupil->random, course->generated)) {
        (cr_chance(&pupil->random, course->global)
             ? cr_learn_generated_values
             : cr_learn_generated_parts)(pupil, course->assets);
        return;
    }
    if (course->letters && cr_chance(&pupil->random, SPLICED_SHARE * course->letters->share)) {
        cr_spliced line = cr_splice(course->letters, &pupil->random, &pupil->arena);
        cr_learn_scanned_crop(pupil, &line.image, line.text, false);
        return;
    }
    int index = cr_below(&pupil->random, course->count);
    const cr_example *example = course->examples[index];
    cr_loaded loaded;
    if (!cr_example_load(example, &loaded, &pupil->arena, nullptr) ||
        isnan((loaded.field ? learn_crop : learn_whole_check)(pupil, example, &loaded))) {
        course->suspect[index] = true;
    }
}
