// Single-line fonts: the EMS fonts, which are SVG, and Hershey's. Both are polylines, whose gentle
// bends become curves and whose sharp ones stay corners.
#include "base/arena.h"
#include "base/common.h"
#include "base/error.h"
#include "pipeline/synth/hand/glyphs.h"
#include "pipeline/synth/hand/hand.h"
#include "pipeline/synth/hand/sources.h"
#include "pipeline/synth/synth.h"

#include <errno.h>
#include <expat.h>
#include <glob.h>
#include <linux/limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 4096, HERSHEY_HEADER = 8 };

constexpr float CORNER_COSINE = 0.35F;
static const char *const HERSHEY_FONTS[] = {"/usr/share/hershey-fonts/cursive.jhf",
                                            "/usr/share/hershey-fonts/scripts.jhf",
                                            "/usr/share/hershey-fonts/futural.jhf"};

static void add_vertex(hand_path *path, float x, float y, bool starts, cr_arena *arena) {
    if (!starts && path->count > 1 && !path->points[path->count - 1].starts) {
        hand_point *bend = &path->points[path->count - 1];
        float in_x = bend->x - bend[-1].x;
        float in_y = bend->y - bend[-1].y;
        float lengths = hypotf(in_x, in_y) * hypotf(x - bend->x, y - bend->y);
        bend->corner = in_x * (x - bend->x) + in_y * (y - bend->y) < CORNER_COSINE * lengths;
    }
    hand_path_add(path, (hand_point){.x = x, .y = y, .starts = starts || !path->count}, arena);
}

typedef struct {
    hand_font *font;
    cr_arena *arena;
} svg_reader;

// The ASCII glyphs of these fonts use no commands but M and L.
static void read_path(const char *data, hand_path *path, cr_arena *arena) {
    for (const char *at = strpbrk(data, "ML"); at; at = strpbrk(at + 1, "ML")) {
        char *rest = nullptr;
        float x = strtof(at + 1, &rest);
        add_vertex(path, x, strtof(rest, nullptr), *at == 'M', arena);
    }
}

static const char *attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2) {
        if (strcmp(*attributes, name) == 0) {
            return attributes[1];
        }
    }
    return "";
}

static void on_element(void *context, const char *name, const char **attributes) {
    svg_reader *reader = context;
    const char *text = attribute(attributes, "unicode");
    int code = (unsigned char)text[0];
    if (strcmp(name, "glyph") == 0 && strlen(text) == 1 && code < HAND_CODES) {
        reader->font->advance[code] = strtof(attribute(attributes, "horiz-adv-x"), nullptr);
        read_path(attribute(attributes, "d"), &reader->font->strokes[code], reader->arena);
    }
}

static bool add_svg(synth_hands *hands, const char *path, cr_arena *scratch, cr_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return cr_fail(error, "%s: %s", path, strerror(errno));
    }
    svg_reader reader = {CR_ZEROS(scratch, hand_font, 1), scratch};
    XML_Parser parser = XML_ParserCreate(nullptr);
    XML_SetUserData(parser, &reader);
    XML_SetStartElementHandler(parser, on_element);
    bool parsed = true;
    for (bool last = false; parsed && !last;) {
        char chunk[CHUNK_BYTES];
        size_t bytes = fread(chunk, 1, sizeof chunk, file);
        last = bytes < sizeof chunk;
        parsed = XML_Parse(parser, chunk, (int)bytes, last) == XML_STATUS_OK;
    }
    if (parsed) {
        hand_add_font(hands, reader.font, scratch);
    } else {
        cr_fail(error, "%s: %s", path, XML_ErrorString(XML_GetErrorCode(parser)));
    }
    XML_ParserFree(parser);
    (void)fclose(file);
    return parsed;
}

// One line a glyph, from the space on: a header, the left and right side, then the vertices. Each
// number is a letter's distance from R, y is down, and " R" lifts the pen.
static void add_hershey(synth_hands *hands, const char *path, cr_arena *scratch) {
    FILE *file = fopen(path, "re");
    if (!file) {
        return; // not installed
    }
    hand_font *font = CR_ZEROS(scratch, hand_font, 1);
    char line[CHUNK_BYTES];
    for (int code = ' '; code < HAND_CODES && fgets(line, sizeof line, file); code++) {
        int length = (int)strcspn(line, "\r\n");
        const char *sides = line + HERSHEY_HEADER;
        bool starts = true;
        for (int i = HERSHEY_HEADER + 2; i + 1 < length; i += 2) {
            font->advance[code] = (float)(sides[1] - sides[0]);
            if (line[i] != ' ') {
                add_vertex(&font->strokes[code], (float)(line[i] - sides[0]),
                           (float)('R' - line[i + 1]), starts, scratch);
            }
            starts = line[i] == ' ';
        }
    }
    (void)fclose(file);
    hand_add_font(hands, font, scratch);
}

bool hand_add_stroke_fonts(synth_hands *hands, const synth_sources *sources, cr_arena *scratch,
                           cr_error *error) {
    char pattern[PATH_MAX];
    (void)snprintf(pattern, sizeof pattern, "%s/stroke-fonts/*.svg", sources->data);
    glob_t found = {};
    bool read =
        glob(pattern, 0, nullptr, &found) == 0 || cr_fail(error, "%s: no such files", pattern);
    for (int i = 0; read && i < (int)found.gl_pathc; i++) {
        read = !hand_is_wanted(sources, i) || add_svg(hands, found.gl_pathv[i], scratch, error);
    }
    globfree(&found);
    for (int i = 0; !sources->held_out && i < CR_COUNT(HERSHEY_FONTS); i++) {
        add_hershey(hands, HERSHEY_FONTS[i], scratch);
    }
    return read;
}
