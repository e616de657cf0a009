// Scanned characters: MNIST's digits by writer, EMNIST's letters, and the digits of BHMSDS. Each
// is traced, stood upright, and given back the height that it has in a line of writing. MNIST's
// test set is never read, nor are EMNIST's digits, which share its writers.
#include "base/arena.h"
#include "base/common.h"
#include "base/error.h"
#include "nn/idx.h"
#include "pipeline/image/image.h"
#include "pipeline/synth/hand/glyphs.h"
#include "pipeline/synth/hand/hand.h"
#include "pipeline/synth/hand/sources.h"
#include "pipeline/synth/synth.h"

#include <linux/limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { SIDE = 28, ROW_BYTES = 64 };
enum { SPACING_PIXELS = 3, FAINT_GREY = 30, MAX_STROKES = 4, MAX_WRITERS = 4096 };

constexpr float USUAL_SLANT = 0.16F;        // of the average writer in these sets
constexpr float SLANT_REMOVED = 0.8F;       // of a glyph's difference from its class's mean
constexpr float MAX_RADIUS_HEIGHTS = 0.13F; // a thicker pen has filled the loops
constexpr float MIN_HEIGHT_PIXELS = 9;

typedef struct {
    const char *name; // the start of its files' names
    int images;       // the most that are read, which bounds the time to open
    int quota;        // the most glyphs of one character in one face

    bool by_writer, letters;
} scan_set;

static const scan_set MNIST = {"mnist/train", 60000, 8, .by_writer = true};
static const scan_set EMNIST = {"emnist/byclass", 90000, 600, .letters = true};
static const scan_set BHMSDS = {"bhmsds/all", .images = 27000, .quota = 100};

// The share of digit writers that the one European writer of BHMSDS stands for is about 2%.
enum { BHMSDS_WEIGHT = 10 };

typedef struct {
    synth_face *faces[MAX_WRITERS];
    float slant_sums[HAND_CODES];
    int counts[HAND_CODES];
    gzFile writers;
} scan_reader;

static float slant_of(const hand_path *path) {
    float x = 0;
    float y = 0;
    float xy = 0;
    float yy = 0;
    for (int i = 0; i < path->count; i++) {
        x += path->points[i].x;
        y += path->points[i].y;
        xy += path->points[i].x * path->points[i].y;
        yy += path->points[i].y * path->points[i].y;
    }
    return (xy - x * y / (float)path->count) / (yy - y * y / (float)path->count);
}

// Low for a thin stroke, which must not break, and high for a thick one, whose loops must stay
// open.
static int threshold_of(const cr_image *image) {
    int sum = 0;
    int count = 1;
    for (int i = 0; i < SIDE * SIDE; i++) {
        sum += image->pixels[i] > FAINT_GREY ? image->pixels[i] : 0;
        count += image->pixels[i] > FAINT_GREY;
    }
    return cr_clamp(2 * sum / count - UINT8_MAX, 2 * FAINT_GREY, 6 * FAINT_GREY);
}

// Pieces less holes, from the patterns of 2 by 2 pixels (Gray 1971). The image's border is blank.
static int euler_number(const cr_image *image, int threshold) {
    static const int QUARTERS[16] = {0, 1, 1, 0, 1, 0, -2, -1, 1, -2, 0, -1, 0, -1, -1, 0};
    int sum = 0;
    for (int i = 0; i + SIDE + 1 < SIDE * SIDE; i++) {
        const uint8_t *at = image->pixels + i;
        sum += QUARTERS[(at[0] > threshold) | (at[1] > threshold) << 1 |
                        (at[SIDE] > threshold) << 2 | (at[SIDE + 1] > threshold) << 3];
    }
    return sum / 4;
}

// A 6 whose loop is a blot thins to an L, and a broken glyph to anything.
static bool is_whole(const cr_image *image, int threshold, int code) {
    int most = strchr("0689ABDOPQRabdegopq", code) ? 0 : strchr("5EFT", code) ? 2 : 1;
    return euler_number(image, threshold) <= most;
}

static bool is_sound(const hand_path *path) {
    int strokes = 0;
    bool specks = false;
    float radius = 0;
    for (int i = 0; i < path->count; i++) {
        strokes += path->points[i].starts;
        specks |= path->points[i].starts && (i + 2 >= path->count || path->points[i + 2].starts);
        radius += path->points[i].radius / (float)path->count;
    }
    hand_box box = hand_bounds(path->points, path->count);
    float height = box.top - box.bottom;
    return !specks && strokes <= MAX_STROKES && height >= MIN_HEIGHT_PIXELS &&
           radius <= MAX_RADIUS_HEIGHTS * height;
}

static void restore(hand_path *path, int code, float slant) {
    bool descends = strchr("gpqy", code);
    bool is_short = hand_is_small(code) && !strchr("bdfhklt", code);
    float bottom = descends ? -0.45F : 0;
    float top = is_short ? HAND_X_HEIGHT : code == 't' ? 0.9F : 1;
    hand_box box = hand_bounds(path->points, path->count);
    float scale = (top - bottom) / (box.top - box.bottom);
    for (int i = 0; i < path->count; i++) {
        hand_point *point = &path->points[i];
        point->x = scale * (point->x - slant * point->y);
        point->y = bottom + scale * (point->y - box.bottom);
        point->radius = 0;
    }
    // Forms in boxes make letters wide, and tracing narrows a digit by its pen's width.
    box = hand_bounds(path->points, path->count);
    float widest = !hand_is_small(code) ? 0.95F : strchr("mw", code) ? 0.75F : 0.5F;
    float across =
        cr_minf(hand_is_small(code) ? 0.85F : 0.95F, widest / (box.right - box.left + 0.01F));
    for (int i = 0; i < path->count; i++) {
        path->points[i].x = across * (path->points[i].x - box.left);
    }
}

static void add_scan(synth_hands *hands, const scan_set *set, scan_reader *reader, int writer,
                     int code, cr_image image, cr_arena *scratch) {
    if (!reader->faces[writer]) {
        reader->faces[writer] = CR_ZEROS(&hands->arena, synth_face, 1);
    }
    synth_face *face = reader->faces[writer];
    int threshold = threshold_of(&image);
    if (face->forms[code].count >= set->quota || !is_whole(&image, threshold, code)) {
        return;
    }
    cr_arena_mark mark = cr_arena_here(scratch);
    hand_path path = hand_trace(&image, threshold, SPACING_PIXELS, scratch);
    if (is_sound(&path)) {
        float slant = slant_of(&path);
        reader->slant_sums[code] += slant;
        float class_slant = reader->slant_sums[code] / (float)++reader->counts[code];
        restore(&path, code, USUAL_SLANT + SLANT_REMOVED * (slant - class_slant));
        hand_face_add_strokes(face, code, &path, 0, &hands->arena, scratch);
    }
    cr_arena_rewind(scratch, mark);
}

// The last column of the next row, or -1.
static int read_writer(gzFile table) {
    char row[ROW_BYTES];
    const char *column = gzgets(table, row, sizeof row) ? strrchr(row, '\t') : nullptr;
    long writer = column ? strtol(column, nullptr, 10) : -1;
    return writer < MAX_WRITERS ? (int)writer : -1;
}

static bool read_scans(synth_hands *hands, const synth_sources *sources, const scan_set *set,
                       scan_reader *reader, const nn_idx_set *scans, cr_arena *scratch) {
    if (scans->width != SIDE || scans->height != SIDE ||
        (set->by_writer && read_writer(reader->writers) < 0)) {
        return false;
    }
    for (int i = 0; i < cr_min(set->images, scans->count); i++) {
        int writer = set->by_writer ? read_writer(reader->writers) : 0, label = scans->labels[i];
        if (writer < 0) {
            return false;
        }
        int code = label < 10 ? '0' + label : label;
        // An i or a j was scaled with or without its dot, so its height is unknown.
        bool used =
            set->letters ? hand_is_letter(code) && !strchr("ij", code) : hand_is_digit(code);
        if (used && hand_is_wanted(sources, set->by_writer ? writer : i)) {
            uint8_t pixels[SIDE * SIDE];
            memcpy(pixels, nn_idx_image(scans, i), sizeof pixels);
            add_scan(hands, set, reader, writer, code, (cr_image){SIDE, SIDE, pixels}, scratch);
        }
    }
    return true;
}

static bool add_set(synth_hands *hands, const synth_sources *sources, const scan_set *set,
                    int weight, cr_arena *scratch, cr_error *error) {
    nn_idx_set scans;
    if (!nn_idx_load(sources->data, set->name, true, &scans, scratch, error)) {
        return false;
    }
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s-writers.tsv", sources->data, set->name);
    scan_reader *reader = CR_ZEROS(scratch, scan_reader, 1);
    reader->writers = set->by_writer ? gzopen(path, "rbe") : nullptr;
    bool read = (reader->writers || !set->by_writer) &&
                read_scans(hands, sources, set, reader, &scans, scratch);
    gzclose(reader->writers);
    for (int writer = 0; writer < MAX_WRITERS; writer++) {
        for (int copy = 0; reader->faces[writer] && copy < weight; copy++) {
            hand_shelf_add(set->letters ? &hands->letter_pools : &hands->digit_writers,
                           reader->faces[writer], &hands->arena);
        }
    }
    return read ||
           cr_fail(error, "%s/%s-*: a file is missing or damaged", sources->data, set->name);
}

bool hand_add_scans(synth_hands *hands, const synth_sources *sources, cr_arena *scratch,
                    cr_error *error) {
    return add_set(hands, sources, &MNIST, 1, scratch, error) &&
           add_set(hands, sources, &EMNIST, 1, scratch, error) &&
           (sources->held_out || add_set(hands, sources, &BHMSDS, BHMSDS_WEIGHT, scratch, error));
}
