// An npm row of fonts.csv names its files by a pattern; a Debian row's are those that dpkg lists.
#include "pipeline/synth/surface/font_files.h"

#include "base/common.h"
#include "base/file.h"

#include <csv.h>
#include <fnmatch.h>
#include <ft2build.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include FT_FREETYPE_H

enum { CLASS, REGISTRY, PACKAGE, FAMILY, LICENCE, PATTERN, COLUMNS };
enum {
    MAX_TABLE_BYTES = 16 << 20,
    CELL_BYTES = 256,
    HELD_OUT_ONE_IN = 10,
    RUPEE_CODE_POINT = 0x20b9
};
enum { HELD_OUT_PLACE = 3 }; // in each ten; leaves OCR-A and the typewriters to training

// Symbol and outline fonts, and styles that a slant imitates.
static const char unwanted[] = "*@(D050000L|Symbols|OCRB?.|Oblique|BoldItalic|DemiItalic|BdIta)*";

typedef struct {
    const synth_sources *sources;
    const char *class_prefix;
    cr_arena *arena;
    synth_font_file *files;
    int count, capacity, rows, column;
    char cells[COLUMNS][CELL_BYTES];
} search;

static const char *keep_text(cr_arena *arena, const char *text) {
    size_t bytes = strlen(text) + 1;
    return memcpy(cr_arena_take(arena, bytes), text, bytes);
}

static void add_matches(search *found, const char *pattern, const char *class_name) {
    glob_t matches;
    if (glob(pattern, GLOB_BRACE, nullptr, &matches) == 0) {
        for (size_t i = 0; i < matches.gl_pathc; i++) {
            if (fnmatch(unwanted, matches.gl_pathv[i], FNM_EXTMATCH) != 0) {
                found->files = cr_arena_grow(found->arena, found->files, found->count,
                                             &found->capacity, sizeof *found->files);
                found->files[found->count++] =
                    (synth_font_file){keep_text(found->arena, matches.gl_pathv[i]),
                                      keep_text(found->arena, class_name)};
            }
        }
    }
    globfree(&matches);
}

static void add_debian_package(search *found) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/var/lib/dpkg/info/%s.list", found->cells[PACKAGE]);
    FILE *list = fopen(path, "r");
    if (!list) {
        return;
    }
    while (fgets(path, sizeof path, list)) {
        path[strcspn(path, "\n")] = 0;
        if (fnmatch("/usr/share/fonts/*.[ot]tf", path, 0) == 0) {
            add_matches(found, path, found->cells[CLASS]);
        }
    }
    fclose(list);
}

static void add_npm_package(search *found) {
    char pattern[PATH_MAX];
    const char *file = found->cells[PATTERN];
    const char *regular =
        strcmp(found->cells[CLASS], "print") == 0 ? strstr(file, "-400-") : nullptr;
    int stem = regular ? (int)(regular - file) : (int)strlen(file);
    // A printed family comes with its bold, and as WOFF, since FreeType refuses Doto's WOFF2.
    snprintf(pattern, sizeof pattern, "%s/node_modules/%s/%.*s%s", found->sources->fonts,
             found->cells[PACKAGE], stem, file, regular ? "-[47]00-normal.woff" : "");
    add_matches(found, pattern, found->cells[CLASS]);
}

static bool is_wanted(const synth_sources *sources, int index) {
    return (index % HELD_OUT_ONE_IN == HELD_OUT_PLACE) == sources->held_out;
}

static void take_cell(void *text, size_t bytes, void *context) {
    search *found = context;
    if (found->column < COLUMNS) {
        snprintf(found->cells[found->column++], CELL_BYTES, "%.*s", (int)bytes,
                 text ? (const char *)text : "");
    }
}

static void take_row(int, void *context) {
    search *found = context;
    if (found->column == COLUMNS &&
        strncmp(found->cells[CLASS], found->class_prefix, strlen(found->class_prefix)) == 0 &&
        is_wanted(found->sources, found->rows++)) {
        if (strcmp(found->cells[REGISTRY], "debian") == 0) {
            add_debian_package(found);
        } else if (found->sources->fonts) {
            add_npm_package(found);
        }
    }
    found->column = 0;
}

static bool search_table(search *found, cr_error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/fonts.csv", found->sources->data);
    size_t size;
    const char *table = cr_file_read(path, MAX_TABLE_BYTES, &size, found->arena, error);
    if (!table) {
        return false;
    }
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_parse(&parser, table, size, take_cell, take_row, found);
    csv_fini(&parser, take_cell, take_row, found);
    csv_free(&parser);
    return true;
}

static void search_stock_fonts(search *found) {
    add_matches(found, "/usr/share/fonts/truetype/{liberation*,dejavu}/*.ttf", "print");
    int kept = 0;
    for (int i = 0; i < found->count; i++) {
        if (is_wanted(found->sources, i)) {
            found->files[kept++] = found->files[i];
        }
    }
    found->count = kept;
}

int synth_find_fonts(const synth_sources *sources, const char *class_prefix, cr_arena *arena,
                     synth_font_file **files, cr_error *error) {
    search found = {.sources = sources, .class_prefix = class_prefix, .arena = arena};
    if (sources->data) {
        if (!search_table(&found, error)) {
            return -1;
        }
    } else if (strncmp("print", class_prefix, strlen(class_prefix)) == 0) {
        search_stock_fonts(&found);
    }
    *files = found.files;
    return found.count;
}

// The mean height above the baseline of some flat digits and capitals, in ems; 0 if one is missing.
static float capital_height(FT_Face face) {
    static const char probes[] = "257EHT";
    float sum = 0;
    for (const char *probe = probes; *probe; probe++) {
        FT_UInt index = FT_Get_Char_Index(face, (FT_ULong)*probe);
        if (index == 0 || FT_Load_Glyph(face, index, FT_LOAD_NO_SCALE) != 0) {
            return 0;
        }
        sum += (float)face->glyph->metrics.horiBearingY;
    }
    return sum / (float)(strlen(probes) * face->units_per_EM);
}

static synth_glyph draw_glyph(FT_Face face, FT_ULong code_point, cr_arena *arena) {
    FT_UInt index = FT_Get_Char_Index(face, code_point);
    if (index == 0 ||
        FT_Load_Glyph(face, index, FT_LOAD_RENDER | FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) != 0) {
        return (synth_glyph){};
    }
    const FT_GlyphSlotRec *slot = face->glyph;
    synth_glyph glyph = {.left = slot->bitmap_left,
                         .top = -slot->bitmap_top,
                         .advance = (float)slot->advance.x / 64};
    if (slot->bitmap.buffer && slot->bitmap.rows > 0) {
        glyph.cover = cr_image_new(arena, (int)slot->bitmap.width, (int)slot->bitmap.rows, 0);
        for (int y = 0; y < glyph.cover.height; y++) {
            memcpy(glyph.cover.pixels + y * glyph.cover.width,
                   slot->bitmap.buffer + y * slot->bitmap.pitch, slot->bitmap.width);
        }
    }
    return glyph;
}

bool synth_load_glyphs(const char *path, float size, cr_arena *arena,
                       synth_glyph glyphs[SYNTH_GLYPHS]) {
    FT_Library library;
    if (FT_Init_FreeType(&library) != 0) {
        return false;
    }
    FT_Face face;
    bool usable = FT_New_Face(library, path, 0, &face) == 0 && FT_IS_SCALABLE(face);
    float height = usable ? capital_height(face) : 0;
    usable = height > 0 && FT_Set_Char_Size(face, 0, lroundf(64 * size / height), 72, 72) == 0;
    for (int code = 0; usable && code < SYNTH_GLYPHS; code++) {
        glyphs[code] = code < ' ' || code > '~'
                           ? (synth_glyph){}
                           : draw_glyph(face, code == '^' ? RUPEE_CODE_POINT : code, arena);
    }
    FT_Done_FreeType(library); // closes the face too
    return usable;
}
