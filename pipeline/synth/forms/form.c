#include "pipeline/synth/forms/form.h"

#include "base/arena.h"
#include "base/common.h"
#include "base/random.h"
#include "pipeline/stages/kinds.h"
#include "pipeline/synth/forms/phrase.h"
#include "pipeline/synth/surface/print.h"
#include "pipeline/synth/synth.h"

#include <stddef.h>
#include <string.h>

synth_form *form_new(const synth_assets *assets, cr_page_kind locale, cr_random *random,
                     cr_arena *arena) {
    synth_form *form = CR_TAKE(arena, synth_form, 1);
    memset(form, 0, offsetof(synth_form, marks));
    form->assets = assets;
    form->random = random;
    form->voice.locale = locale;
    form->face = synth_typeface_pick(assets->fonts, false, random);
    form->display_face = synth_typeface_pick(assets->fonts, false, random);
    form->label_size = form_between(form, 0.045F, form_chance(form, 0.2F) ? 0.115F : 0.08F);
    form->rule_width = cr_log_uniform(random, 0.004F, 0.014F);
    form->darkness =
        form_chance(form, 0.8F) ? form_between(form, 0.75F, 1) : form_between(form, 0.4F, 0.8F);
    return form;
}

form_mark *form_add(synth_form *form, form_mark_type type, float left, float top, float right,
                    float bottom) {
    // On a full form the newest mark replaces the one before it.
    form->mark_count = cr_min(form->mark_count + 1, FORM_MAX_MARKS);
    form_mark *mark = &form->marks[form->mark_count - 1];
    *mark = (form_mark){.type = type,
                        .left = left,
                        .top = top,
                        .right = right,
                        .bottom = bottom,
                        .size = form->rule_width,
                        .darkness = form->darkness,
                        .face = form->face};
    return mark;
}

form_mark *form_rule(synth_form *form, float left, float right, float y) {
    return form_add(form, MARK_RULE, left, y, right, y);
}

form_mark *form_upright(synth_form *form, float x, float top, float bottom) {
    return form_add(form, MARK_RULE, x, top, x, bottom);
}

void form_box(synth_form *form, float left, float top, float right, float bottom) {
    form_rule(form, left, right, top);
    form_rule(form, left, right, bottom);
    form_upright(form, left, top, bottom);
    form_upright(form, right, top, bottom);
}

void form_shade(synth_form *form, float left, float top, float right, float bottom, float grey) {
    form_mark *mark = form_add(form, MARK_SHADE, left, top, right, bottom);
    mark->grey = grey;
    mark->darkness = form_between(form, 0.6F, 1);
}

form_mark *form_text(synth_form *form, synth_phrase phrase, float left, float right, float baseline,
                     float size) {
    form_mark *mark = form_add(form, MARK_PRINT, left, baseline - size, right, baseline);
    mark->size = size;
    mark->phrase = phrase;
    return mark;
}

form_mark *form_label(synth_form *form, const char *pattern, float x, float anchor, float baseline,
                      float size) {
    synth_phrase phrase = phrase_from(pattern, form->random);
    float width = 0;
    for (const char *at = phrase.text; *at; at++) {
        width += size * (*at == ' ' ? 0.45F : *at >= 'A' && *at <= 'Z' ? 0.95F : 0.75F);
    }
    float left = x - anchor * width;
    form_mark *mark = form_text(form, phrase, left, left + width, baseline, size);
    mark->align = anchor;
    return mark;
}

form_mark *form_as_other(form_mark *mark) {
    mark->labelled = true;
    mark->kind = CR_LINE_OTHER;
    return mark;
}
