#include "pipeline/output/html.h"

#include "pipeline/image/encode.h"

enum { MAX_PNG_PIXELS = 100000 };

static const char PAGE_CSS[] = {
#embed "assets/page.css" suffix(, 0)
};

void cr_html_begin(FILE *out, const char *title) {
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<title>",
          out);
    cr_html_text(out, title);
    fprintf(out, "</title>\n<style>\n%s</style>\n</head>\n<body>\n", PAGE_CSS);
}

void cr_html_end(FILE *out) {
    fputs("</body>\n</html>\n", out);
}

void cr_html_text(FILE *out, const char *text) {
    for (; *text; text++) {
        if (strchr("&<>\"'", *text)) {
            fprintf(out, "&#%d;", *text);
        } else {
            fputc(*text, out);
        }
    }
}

void cr_html_data_uri(FILE *out, const char *media_type, const uint8_t *bytes, size_t size) {
    static const char BASE64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    fprintf(out, "data:%s;base64,", media_type);
    for (size_t i = 0; i < size; i += 3) {
        size_t left = size - i;
        unsigned group = (unsigned)bytes[i] << 16 | (left > 1 ? (unsigned)bytes[i + 1] << 8 : 0) |
                         (left > 2 ? bytes[i + 2] : 0);
        for (size_t digit = 0; digit < 4; digit++) {
            putc_unlocked(digit <= left ? BASE64[group >> (18 - 6 * digit) & 63] : '=', out);
        }
    }
}

bool cr_html_image_uri(FILE *out, const cr_image *image, cr_arena *arena) {
    bool small = image->width * image->height <= MAX_PNG_PIXELS;
    cr_encoding encoding = {.format = small ? CR_ENCODE_PNG : CR_ENCODE_JPEG};
    cr_arena_mark mark = cr_arena_here(arena);
    cr_encoded encoded;
    bool ok = cr_image_encode(image, encoding, arena, &encoded, nullptr);
    if (ok) {
        cr_html_data_uri(out, small ? "image/png" : "image/jpeg", encoded.bytes, encoded.size);
    }
    cr_arena_rewind(arena, mark);
    return ok;
}
