#include "pipeline/stages/spelling.h"

#include "base/common.h"
#include "pipeline/stages/alphabet.h"

#include <string.h>
#include <utf8proc.h>

// Letters and marks that Unicode does not decompose to ASCII.
static const struct {
    utf8proc_int32_t code;
    const char *plain;
} SUBSTITUTES[] = {{0xdf, "ss"},   {0xe6, "ae"},   {0xc6, "Ae"}, {0x153, "oe"}, {0x152, "Oe"},
                   {0xf8, "o"},    {0xd8, "O"},    {0x142, "l"}, {0x141, "L"},  {0x131, "i"},
                   {0x201c, "\""}, {0x201d, "\""}, {'\t', " "},  {'\n', " "}};

char *cr_to_alphabet(const char *utf8, cr_arena *arena) {
    const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)utf8;
    utf8proc_option_t options = UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT |
                                UTF8PROC_STRIPMARK | UTF8PROC_LUMP;
    utf8proc_ssize_t count = utf8proc_decompose(bytes, 0, nullptr, 0, options);
    if (count < 0) {
        return nullptr;
    }
    char *text = CR_TAKE(arena, char, 2 * count + 1), *end = text;
    cr_arena_mark mark = cr_arena_here(arena);
    utf8proc_int32_t *codes = CR_TAKE(arena, utf8proc_int32_t, count);
    utf8proc_decompose(bytes, 0, codes, count, options);
    for (int i = 0; i < count; i++) {
        const char *plain =
            (char[]){codes[i] >= ' ' && codes[i] < CR_STRUCK ? (char)codes[i] : 0, 0};
        for (int k = 0; !*plain && k < CR_COUNT(SUBSTITUTES); k++) {
            plain = SUBSTITUTES[k].code == codes[i] ? SUBSTITUTES[k].plain : plain;
        }
        for (; *plain; plain++) {
            if (*plain == ' ' ? end > text && end[-1] != ' '
                              : strchr(CR_WRITING_ALPHABET, *plain) != nullptr) {
                *end++ = *plain;
            }
        }
    }
    end -= end > text && end[-1] == ' ';
    *end = 0;
    cr_arena_rewind(arena, mark);
    return text;
}

void cr_from_alphabet(const char *text, char *utf8, size_t room) {
    static const char *const SUPERSCRIPTS[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    for (; *text; text++) {
        int raised = *text - CR_RAISED_ZERO;
        const char *bytes = raised >= 0 && raised < 10 ? SUPERSCRIPTS[raised] : (char[]){*text, 0};
        size_t length = strlen(bytes);
        if (length >= room) {
            break;
        }
        utf8 = mempcpy(utf8, bytes, length);
        room -= length;
    }
    *utf8 = 0;
}
