#include "pipeline/train/split.h"

#include "base/common.h"
#include "pipeline/train/evaluate.h"

#include <stdlib.h>
#include <zlib.h>

enum { SMALL_SET = 300, LEAST_WRITERS = 20 };

constexpr float SELF_LABEL_CONFIDENCE = 0.999F;
constexpr float SMALL_SET_SHARE = 0.2F;
constexpr float LARGE_SET_SHARE = 0.08F;

static bool is_labelled(const cr_example *example) {
    bool labelled = false;
    for (int kind = 0; kind < CR_LABEL_SPLIT; kind++) {
        labelled |= kind != CR_LABEL_LEGAL_TEXT && example->label.values[kind];
    }
    return labelled;
}

int cr_self_label(cr_dataset *dataset, const cr_model *model, int threads) {
    cr_arena arena = {};
    const cr_example **bare = CR_TAKE(&arena, const cr_example *, dataset->count);
    int count = 0, labelled = 0;
    for (int i = 0; i < dataset->count; i++) {
        bare[count] = &dataset->examples[i];
        count += !is_labelled(bare[count]) && !bare[count]->label.line;
    }
    cr_reader reader = cr_reader_of(model, &(checkread_options){});
    cr_outcome *outcomes = CR_TAKE(&arena, cr_outcome, count);
    cr_evaluate(&reader, bare, count, threads, outcomes, nullptr, nullptr);
    for (int i = 0; i < count; i++) {
        const cr_mark *amount = &outcomes[i].marks[CHECKREAD_WHOLE_CHECK];
        if (amount->accepted && amount->confidence >= SELF_LABEL_CONFIDENCE) {
            cr_value money = cr_money(outcomes[i].cents);
            size_t size = strlen(money.text) + 1;
            dataset->examples[bare[i] - dataset->examples].label.values[CR_LABEL_AMOUNT] =
                memcpy(CR_TAKE(&dataset->memory, char, size), money.text, size);
            labelled++;
        }
    }
    cr_arena_free(&arena);
    return labelled;
}

static uint32_t add_text(uint32_t checksum, const char *text) {
    return text ? (uint32_t)crc32_z(checksum, (const void *)text, strlen(text) + 1) : checksum + 1;
}

typedef struct {
    const cr_example *example;
    uint32_t lot; // the same for all rows of a group
} ticket;

static int by_lot(const void *a, const void *b) {
    const ticket *left = a, *right = b;
    return left->lot != right->lot
               ? (left->lot > right->lot) - (left->lot < right->lot)
               : (left->example > right->example) - (left->example < right->example);
}

// Lots come from base names, so that moving the folder changes nothing. Returns how many differ.
static int draw_lots(ticket *tickets, int count, bool by_writer) {
    for (ticket *t = tickets; t < tickets + count; t++) {
        const cr_label *label = &t->example->label;
        const char *slash = strrchr(label->path, '/'), *writer = label->values[CR_LABEL_WRITER];
        cr_random random = cr_random_stream(add_text(0, by_writer && writer ? writer
                                                        : slash             ? slash + 1
                                                                            : label->path),
                                            by_writer && writer ? 0 : (uint64_t)label->item);
        t->lot = (uint32_t)cr_random_bits(&random);
    }
    qsort(tickets, (size_t)count, sizeof *tickets, by_lot);
    int groups = 0;
    for (int i = 0; i < count; i++) {
        groups += i == 0 || tickets[i].lot != tickets[i - 1].lot;
    }
    return groups;
}

static bool is_marked(const cr_example *example, const char *part) {
    const char *split = example->label.values[CR_LABEL_SPLIT];
    return split && strcmp(split, part) == 0;
}

cr_split cr_split_dataset(const cr_dataset *dataset, cr_arena *arena) {
    cr_split split = {{0, CR_TAKE(arena, const cr_example *, dataset->count)},
                      {0, CR_TAKE(arena, const cr_example *, dataset->count)},
                      0,
                      0};
    ticket *tickets = CR_TAKE(arena, ticket, dataset->count);
    int count = 0;
    bool given = false;
    for (const cr_example *e = dataset->examples; e < dataset->examples + dataset->count; e++) {
        tickets[count].example = e;
        count += is_labelled(e) && !is_marked(e, "test");
        given |= is_marked(e, "val");
    }
    split.unused = dataset->count - count;
    if (given || draw_lots(tickets, count, true) < LEAST_WRITERS) {
        draw_lots(tickets, count, false);
    }
    int held =
        (int)ceilf(cr_maxf(SMALL_SET_SHARE * cr_min(count, SMALL_SET), LARGE_SET_SHARE * count));
    for (int i = 0; i < count; i++) {
        const cr_example *example = tickets[i].example;
        bool back = given ? is_marked(example, "val") : tickets[i].lot <= tickets[held - 1].lot;
        cr_part *part = back ? &split.validation : &split.training;
        part->examples[part->count++] = example;
        split.checksum += tickets[i].lot;
        for (int kind = 0; kind < CR_LABEL_KINDS; kind++) {
            split.checksum = add_text(split.checksum, example->label.values[kind]);
        }
    }
    return split;
}
