// Filling a form in: what goes in each slot, in whose hand or type, how large and where.
#include "base/common.h"
#include "base/random.h"
#include "pipeline/stages/alphabet.h"
#include "pipeline/stages/kinds.h"
#include "pipeline/synth/forms/form.h"
#include "pipeline/synth/forms/phrase.h"
#include "pipeline/synth/forms/wording.h"
#include "pipeline/synth/hand/hand.h"
#include "pipeline/synth/surface/print.h"
#include "pipeline/synth/synth.h"

#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

constexpr float PRINTED_CENTURY_CHANCE = 0.15F; // of American date lines filled in by hand
constexpr float STRUCK_CHANCE = 0.012F;
constexpr float UNSIGNED_CHANCE = 0.08F;
// The width of an average character, in sizes, below which a line looks squeezed.
constexpr float NARROW_CHARACTER = 0.58F;

// Whoever fills the check in.
typedef struct {
    synth_form *form;
    synth_writer writer;
    synth_typeface face;
    float size, darkness;
    float lift;  // of the baseline above the rule, in inches
    float slope; // the writer's drift
} filler;

synth_writer form_pick_writer(synth_form *form) {
    synth_school school =
        form->voice.locale == CR_PAGE_INDIA ? SYNTH_HAND_INDIAN : SYNTH_HAND_AMERICAN;
    if (form_chance(form, 0.12F)) {
        school = (synth_school)cr_below(form->random, 3);
    }
    return synth_writer_pick(form->assets->hands, school, form->random);
}

static filler pick_filler(synth_form *form) {
    filler f = {.form = form};
    f.writer = form_pick_writer(form);
    f.face = synth_typeface_pick(form->assets->fonts, true, form->random);
    f.size = form->voice.typed
                 ? form_between(form, 0.08F, form->business ? 0.125F : 0.16F)
                 : 0.105F + form_between(form, 0, 0.065F) + form_between(form, 0, 0.06F);
    f.darkness =
        form_chance(form, 0.75F) ? form_between(form, 0.7F, 1) : form_between(form, 0.52F, 0.75F);
    f.lift =
        form_chance(form, 0.75F) ? form_between(form, 0, 0.05F) : form_between(form, 0.03F, 0.11F);
    f.slope = form->voice.typed ? 0 : -0.003F + 0.007F * cr_normal(form->random);
    if (form_chance(form, 0.04F)) { // a hand too large for the form
        f.size *= 1.3F;
    }
    return f;
}

static int visible_length(const synth_phrase *phrase) {
    int length = 0;
    for (const char *at = phrase->text; *at; at++) {
        length += !strchr("{}|_", *at);
    }
    return cr_max(length, 1);
}

static form_mark *write_in(const filler *f, cr_line_kind kind, synth_phrase phrase, float scale) {
    synth_form *form = f->form;
    const form_slot *slot = &form->slots[kind];
    bool typed = form->voice.typed;
    float size = f->size * scale * (typed ? 1 : form_between(form, 0.88F, 1.14F));
    float left =
        slot->left + (typed ? form_between(form, 0.02F, 0.15F) : form_between(form, -0.03F, 0.08F));
    float right =
        slot->right + (!typed && form_chance(form, 0.25F) ? form_between(form, 0, 0.3F) : 0);
    right = cr_minf(right, form->width - 0.06F);
    size = cr_minf(size, (right - left) / (NARROW_CHARACTER * visible_length(&phrase)));
    size = cr_clampf(size, typed ? 0.08F : 0.1F, cr_minf(0.26F, 0.85F * slot->headroom));
    float lift = cr_minf(f->lift + 0.013F * cr_normal(form->random), slot->headroom - size);
    form_mark *mark = form_text(form, phrase, left, right, slot->baseline - lift, size);
    mark->type = typed ? MARK_PRINT : MARK_HAND;
    mark->face = f->face;
    mark->writer = form_chance(form, 0.04F) ? form_pick_writer(form) : f->writer;
    mark->darkness = f->darkness;
    mark->labelled = true;
    mark->kind = kind;
    float anywhere = form_between(form, 0, 1);
    mark->align = anywhere * anywhere * (form_chance(form, 0.3F) ? 1 : 0.45F);
    if (!typed) {
        // A short line may slope far more than a long one before it leaves its rule.
        float freedom =
            cr_minf(0.035F, 0.02F / (size * sqrtf((float)visible_length(&phrase)) * 2.2F));
        mark->slope =
            f->slope + freedom * cr_normal(form->random) * (right - left > 2.5F ? 0.4F : 0.9F);
    }
    return mark;
}

void form_loosen(synth_form *form, form_mark *mark) {
    const char *text = mark->phrase.text;
    if (mark->type != MARK_HAND || strchr(text, ' ') || !form_chance(form, 0.2F)) {
        return;
    }
    float before = form_chance(form, 0.35F) ? 0.7F : 0;
    synth_phrase loose = {};
    bool braced = false;
    for (int i = 0; text[i]; i++) {
        braced = braced || text[i] == '{';
        bool after_mark = i > 0 && strchr(",./-", text[i - 1]) && isdigit((unsigned char)text[i]);
        bool before_mark = i > 0 && isdigit((unsigned char)text[i - 1]) && strchr("./-=", text[i]);
        bool gap = !braced && form_chance(form, after_mark ? 0.75F : before_mark ? before : 0);
        phrase_add(&loose, "%s%c", gap ? " " : "", text[i]);
    }
    mark->phrase = loose;
    mark->loose = true;
}

static void strike(synth_phrase *phrase, bool whole_word, cr_random *random) {
    int start = cr_below(random, (int)strcspn(phrase->text, "{_") + 1);
    while (whole_word && start > 0 && phrase->text[start - 1] != ' ') {
        start--;
    }
    start = cr_max(start, (int)strspn(phrase->text, "$^_ "));
    bool replaces =
        !whole_word && isdigit((unsigned char)phrase->text[start]) && cr_chance(random, 0.4F);
    synth_phrase struck = {};
    phrase_add(&struck, "%.*s%c%s%s", start, phrase->text, CR_STRUCK, whole_word ? " " : "",
               phrase->text + start + replaces);
    *phrase = struck;
}

static void fill_figures(const filler *f, int64_t cents, synth_sample *sample) {
    synth_form *form = f->form;
    synth_phrase phrase = synth_say_figures(cents, form->voice, form->random);
    sample->courtesy_cents = cents;
    sample->raised_cents = strchr(phrase.text, '{') != nullptr;
    if (!form->voice.typed && form_chance(form, STRUCK_CHANCE)) {
        strike(&phrase, false, form->random);
        sample->courtesy_cents = -1;
    }
    form_mark *mark = write_in(f, CR_LINE_COURTESY, phrase, form_between(form, 0.95F, 1.2F));
    const form_slot *slot = &form->slots[CR_LINE_COURTESY];
    form_loosen(form, mark);
    mark->left += 0.06F; // the figures may touch the currency sign, but not hide in it
    if (form_chance(form, form->voice.locale == CR_PAGE_INDIA ? 0.8F : 0.4F)) {
        mark->bottom =
            slot->baseline - (slot->headroom - mark->size) * form_between(form, 0.1F, 0.6F);
    }
    if (form->voice.typed && form_chance(form, 0.4F)) {
        mark->align = form_between(form, 0.7F, 1);
    }
}

// Where the second line begins: after a space, with a word on each side. 0 if there is no such
// place.
static int line_break(const synth_phrase *phrase, int wanted) {
    const char *text = phrase->text;
    int found = 0;
    bool word_before = false;
    for (int i = 1; text[i] && text[i] != '_' && (i <= wanted || found == 0); i++) {
        word_before = word_before || isalpha((unsigned char)text[i - 1]);
        if (word_before && text[i - 1] == ' ' && isalnum((unsigned char)text[i])) {
            found = i;
        }
    }
    return found;
}

// Leaves out one space between two words, if there is one after a random place.
static void join_words(synth_phrase *phrase, cr_random *random) {
    char *gap = strchr(phrase->text + cr_below(random, (int)strlen(phrase->text)), ' ');
    if (gap && isalpha((unsigned char)gap[-1]) && isalpha((unsigned char)gap[1])) {
        memmove(gap, gap + 1, strlen(gap));
    }
}

static void fill_words(const filler *f, int64_t cents, float struck, synth_sample *sample) {
    synth_form *form = f->form;
    synth_phrase phrase = synth_say_words(cents, form->voice, form->random);
    sample->legal_cents = cents;
    if (!form->voice.typed && form_chance(form, 0.05F)) {
        join_words(&phrase, form->random);
    }
    if (!form->voice.typed && form_chance(form, STRUCK_CHANCE + struck)) {
        strike(&phrase, true, form->random);
        sample->legal_cents = -1;
    }
    const form_slot *slot = &form->slots[CR_LINE_LEGAL];
    form_slot *second = &form->slots[CR_LINE_LEGAL_SECOND];
    int length = (int)strlen(phrase.text);
    int fits = (int)((slot->right - slot->left) / (f->size * form_between(form, 0.7F, 1.15F)));
    bool has_second = second->right > 0;
    if (has_second && length > 14 && form_chance(form, 0.1F)) {
        fits = cr_min(fits, length - 1);
    }
    bool free_below = slot->baseline > form->slots[CR_LINE_PAYEE].baseline && !form->voice.typed &&
                      !form->voice.hundredths_printed;
    bool runs_on =
        has_second ? length > fits : free_below && length > 1.3F * fits && form_chance(form, 0.15F);
    int at = runs_on ? line_break(&phrase, fits) : 0;
    if (at > 0) {
        if (!has_second) {
            *second = *slot;
            second->baseline += 1.5F * f->size;
            second->left += form_between(form, 0, 2.5F);
        }
        synth_phrase rest = {};
        phrase_add(&rest, "%s", phrase.text + at);
        write_in(f, CR_LINE_LEGAL_SECOND, rest, 1)->writer = f->writer;
        phrase.text[at - 1] = '\0';
    }
    write_in(f, CR_LINE_LEGAL, phrase, 1)->align *=
        form->voice.locale == CR_PAGE_INDIA ? 0.7F : 0.35F;
    if (at == 0 && has_second && !form->voice.typed && form_chance(form, 0.12F)) {
        float y = second->baseline - form_between(form, 0.05F, 0.15F);
        form_mark *rule = form_rule(form, second->left + form_between(form, 0, 1),
                                    second->right - form_between(form, 0, 2), y);
        rule->bottom += form_between(form, -0.06F, 0.06F);
        rule->darkness = f->darkness;
    }
}

static void fill_date(const filler *f, synth_sample *sample) {
    synth_form *form = f->form;
    const form_slot *slot = &form->slots[CR_LINE_DATE];
    sample->date = synth_pick_date(form->random);
    if (form->voice.locale == CR_PAGE_US && !form->voice.typed && slot->pitch == 0 &&
        slot->right - slot->left > 1.3F && form_chance(form, PRINTED_CENTURY_CHANCE)) {
        form_mark *mark =
            write_in(f, CR_LINE_DATE, synth_say_date_year_apart(sample->date, form->random), 0.95F);
        mark->century_printed = true;
        mark->face = form->face;
        mark->bottom = slot->baseline - 0.01F;
        mark->align = 1;
        mark->slope = 0;
        return;
    }
    if (slot->pitch == 0 ||
        form_chance(form, form->voice.locale == CR_PAGE_INDIA ? 0.03F : 0.15F)) {
        synth_phrase phrase = synth_say_date(sample->date, form->voice, form->random);
        form_mark *mark = write_in(f, CR_LINE_DATE, phrase, 0.95F);
        mark->align = form_between(form, 0, 0.7F);
        form_loosen(form, mark);
        return;
    }
    form_mark *mark =
        write_in(f, CR_LINE_DATE, synth_say_date_digits(sample->date, form->comb_order), 1);
    float shift = form_between(form, -0.1F, 0.1F) * slot->pitch;
    mark->left = slot->left + shift;
    mark->right = slot->right + shift;
    mark->pitch = slot->pitch;
    mark->align = 0.5F;
    mark->size = cr_minf(mark->size, slot->headroom * form_between(form, 0.55F, 0.85F));
    mark->bottom = slot->baseline - (slot->headroom - mark->size) * form_between(form, 0.1F, 0.7F);
    mark->slope *= 0.3F;
}

static void fill_payee(const filler *f) {
    synth_form *form = f->form;
    synth_phrase name = synth_say_payee(form->voice.locale, form->random);
    if (form_chance(form, form->voice.typed ? 0.5F : 0.13F)) {
        phrase_raise(&name, 0, PHRASE_UPPER);
    }
    if (!form->voice.typed && form_chance(form, 0.12F)) {
        phrase_add(&name, " _");
    }
    form_mark *mark = write_in(f, CR_LINE_PAYEE, name, form->voice.typed ? 1 : 1.05F);
    mark->align *= form->voice.typed ? 0.2F : 1;
}

static void sign(const filler *f) {
    synth_form *form = f->form;
    const form_slot *slot = &form->slots[CR_LINE_SIGNATURE];
    float drop =
        form_chance(form, 0.15F) ? form_between(form, 0, 0.2F) : form_between(form, -0.1F, 0.02F);
    form_mark *mark = form_text(form, synth_say_person(form->voice.locale, form->random),
                                slot->left - form_between(form, 0, 0.2F), slot->right,
                                slot->baseline + drop, cr_log_uniform(form->random, 0.12F, 0.4F));
    mark->type = MARK_SIGNATURE;
    mark->writer = f->writer;
    mark->darkness = f->darkness;
    mark->align = form_between(form, 0, 0.8F);
    mark->slope = form_chance(form, form->voice.locale == CR_PAGE_INDIA ? 0.5F : 0.1F)
                      ? form_between(form, -0.3F, 0)
                      : 2 * f->slope;
    mark->labelled = true;
    mark->kind = CR_LINE_SIGNATURE;
}

static synth_phrase widen_gaps(const synth_phrase *line, cr_random *random) {
    synth_phrase wide = {};
    for (const char *at = line->text; *at; at++) {
        phrase_add(&wide, "%*c", *at == ' ' ? 1 + cr_below(random, 4) : 1, *at);
    }
    return wide;
}

static void encode_micr(synth_form *form, int64_t cents) {
    const form_slot *slot = &form->slots[CR_LINE_MICR];
    // Checks printed at home, and pictures of checks, miss the standard's size and places.
    bool amateur = form_chance(form, 0.15F);
    float scale = amateur ? form_between(form, 0.75F, 1.25F) : 1;
    int cells = (int)((slot->right - 0.15F) / (scale * MICR_PITCH_INCHES));
    int64_t encoded = form_chance(form, 0.15F) ? cents : -1;
    synth_phrase line = form_chance(form, 0.07F)
                            ? synth_say_odd_micr(form->random)
                            : synth_say_micr(form->voice.locale, form->business, form->serial,
                                             encoded, form->random);
    if (amateur) {
        line = widen_gaps(&line, form->random);
    }
    while ((int)strlen(line.text) > cells) {
        line = synth_say_micr(form->voice.locale, form->business, form->serial, -1, form->random);
    }
    float length = (float)strlen(line.text) * scale * MICR_PITCH_INCHES;
    float left = cr_minf(slot->left, slot->right - length);
    form_mark *mark = form_text(form, line, left, left + length + 0.01F, slot->baseline,
                                scale * MICR_SIZE_INCHES);
    mark->type = MARK_MICR;
    mark->pitch = scale * MICR_PITCH_INCHES;
    mark->darkness = form_between(form, 0.75F, 1);
    mark->labelled = true;
    mark->kind = CR_LINE_MICR;
}

void form_fill(synth_form *form, const synth_mix *mix, synth_sample *sample) {
    filler f = pick_filler(form);
    // A third of the blank fields are on forms that are wholly blank.
    bool unused = form_chance(form, mix->blank / 3);
    float blank = unused ? 1 : mix->blank * 2 / (3 - mix->blank);
    int64_t figures = synth_pick_amount(form->voice.locale, form->random);
    int64_t words = figures;
    if (form_chance(form, mix->differ)) {
        *(form_chance(form, 0.5F) ? &words : &figures) = synth_near_miss(figures, form->random);
    }
    if (!form_chance(form, blank)) {
        fill_figures(&f, figures, sample);
    }
    if (!form_chance(form, blank)) {
        fill_words(&f, words, mix->struck, sample);
    }
    if (!form_chance(form, blank)) {
        fill_date(&f, sample);
    } else if (form->voice.locale == CR_PAGE_US && form_chance(form, PRINTED_CENTURY_CHANCE)) {
        const form_slot *slot = &form->slots[CR_LINE_DATE];
        form_label(form, "[20;20;20;19]", slot->right - 0.3F, 1, slot->baseline, form->label_size);
    }
    if (!form_chance(form, blank)) {
        fill_payee(&f);
    }
    if (!unused && form->slots[CR_LINE_OTHER].right > 0 && form_chance(form, 0.6F)) {
        write_in(&f, CR_LINE_OTHER, synth_say_memo(form->voice.locale, form->random), 0.85F);
    }
    if (!unused && !form_chance(form, UNSIGNED_CHANCE)) {
        sign(&f);
    }
    if (!form_chance(form, mix->blank / 3)) {
        encode_micr(form, sample->courtesy_cents);
    }
}
