#include "pipeline/input/format.h"

#include "base/common.h"
#include "pipeline/input/records.h"

#include <string.h>

// In a pattern, '?' is any byte.
typedef struct {
    const char *pattern;
    size_t size;
    cr_format format;
    const char *name;
} signature;

#define BYTES(text) text, sizeof(text) - 1
#define UNSUPPORTED(text, name) {BYTES(text), CR_FORMAT_UNSUPPORTED_IMAGE, name}
#define OTHER(text, name) {BYTES(text), CR_FORMAT_OTHER, name}

static const signature SIGNATURES[] = {
    UNSUPPORTED("II*\0????CR\2", "Canon raw"),
    {BYTES("II*\0"), CR_FORMAT_TIFF, nullptr},
    {BYTES("MM\0*"), CR_FORMAT_TIFF, nullptr},
    {BYTES("II+\0"), CR_FORMAT_TIFF, nullptr},
    {BYTES("MM\0+"), CR_FORMAT_TIFF, nullptr},
    {BYTES("\x89PNG"), CR_FORMAT_PNG, nullptr},
    {BYTES("\xff\xd8\xff"), CR_FORMAT_JPEG, nullptr},
    {BYTES("%PDF-"), CR_FORMAT_PDF, nullptr},
    UNSUPPORTED("????ftyphei", "HEIC"),
    UNSUPPORTED("????ftyphev", "HEIC"),
    UNSUPPORTED("????ftypavi", "AVIF"),
    UNSUPPORTED("????ftypmif1", "HEIF (HEIC)"),
    UNSUPPORTED("????ftypmsf1", "HEIF (HEIC)"),
    UNSUPPORTED("????ftypcrx ", "Canon raw"),
    {BYTES("RIFF????WEBP"), CR_FORMAT_WEBP, nullptr},
    UNSUPPORTED("GIF87a", "GIF"),
    UNSUPPORTED("GIF89a", "GIF"),
    UNSUPPORTED("BM?????????????\0\0\0", "BMP"),
    UNSUPPORTED("\0\0\0\x0cjP  ", "JPEG 2000"),
    UNSUPPORTED("\xff\x4f\xff\x51", "JPEG 2000"),
    UNSUPPORTED("\0\0\0\x0cJXL ", "JPEG XL"),
    UNSUPPORTED("\xff\x0a", "JPEG XL"),
    UNSUPPORTED("II\xbc\1", "JPEG XR"),
    UNSUPPORTED("\x97JB2\r\n", "JBIG2"),
    UNSUPPORTED("AT&TFORM", "DjVu"),
    UNSUPPORTED("8BPS\0", "Photoshop (PSD)"),
    UNSUPPORTED("\x0a\5\1", "PCX"),
    UNSUPPORTED("P4\n", "Netpbm (PBM)"),
    UNSUPPORTED("P5\n", "Netpbm (PGM)"),
    UNSUPPORTED("P6\n", "Netpbm (PPM)"),
    OTHER("PK\3\4", "a ZIP archive or an office document"),
    OTHER("\xd0\xcf\x11\xe0", "an office document"),
    OTHER("\x1f\x8b", "a gzip archive"),
    OTHER("7z\xbc\xaf", "a 7-Zip archive"),
    OTHER("Rar!\x1a", "a RAR archive"),
    OTHER("????ftyp", "a video"),
    OTHER("%!PS", "PostScript"),
};

static bool matches(const signature *known, const uint8_t *head, size_t size) {
    for (size_t i = 0; i < known->size; i++) {
        if (i >= size || (known->pattern[i] != '?' && (uint8_t)known->pattern[i] != head[i])) {
            return false;
        }
    }
    return true;
}

static bool is_text(const uint8_t *head, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (head[i] < '\t' || (head[i] > '\r' && head[i] < ' ')) {
            return false;
        }
    }
    return true;
}

// A PDF may follow other bytes, such as a mail header; text that only mentions one is none.
static bool has_late_pdf_header(const uint8_t *head, size_t size) {
    const uint8_t *header = memmem(head, size, BYTES("%PDF-"));
    return header && memmem(header, size - (size_t)(header - head), BYTES(" 0 obj"));
}

cr_format cr_format_of(const uint8_t *head, size_t size, cr_error *error) {
    if (size == 0) {
        cr_fail(error, "the file is empty");
        return CR_FORMAT_OTHER;
    }
    const char *name = nullptr;
    for (int i = 0; i < CR_COUNT(SIGNATURES) && !name; i++) {
        if (matches(&SIGNATURES[i], head, size)) {
            name = SIGNATURES[i].name;
            if (SIGNATURES[i].format == CR_FORMAT_UNSUPPORTED_IMAGE) {
                cr_fail(error, "%s images are not supported: convert to TIFF, PNG or JPEG", name);
            }
            if (SIGNATURES[i].format != CR_FORMAT_OTHER) {
                return SIGNATURES[i].format;
            }
        }
    }
    cr_framing framing;
    if (!name && cr_framing_of(head, size, &framing)) {
        return CR_FORMAT_CASH_LETTER;
    }
    if (!name && has_late_pdf_header(head, size)) {
        return CR_FORMAT_PDF;
    }
    if (!name) {
        name = is_text(head, size) ? "text" : "of an unknown format";
    }
    cr_fail(error, "the file is %s, not a TIFF, PNG, JPEG, PDF or cash letter", name);
    return CR_FORMAT_OTHER;
}
