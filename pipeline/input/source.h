// A file, pipe or buffer as a stream of entries: the pages of a TIFF or PDF, the one image of a PNG
// or JPEG, or the checks of a cash letter. The format is known by content, never by name.
//
// One thread at a time walks a source. An entry is cheap to get, may be moved by assignment,
// outlives its source, and can be decoded on any thread. Messages give the cause; the caller, who
// knows the source's name, adds that.
#ifndef PIPELINE_INPUT_SOURCE_H
#define PIPELINE_INPUT_SOURCE_H

#include "base/error.h"
#include "pipeline/input/scan.h"

#include <stddef.h>
#include <stdint.h>

typedef struct cr_source cr_source;
typedef struct cr_store cr_store;

enum { CR_RECORD_MICR_BYTES = 72, CR_RECORD_PART_BYTES = 24 };

// What a cash letter says of a check. MICR text is digits, T, A, U and D, with no spaces, and '?'
// where the bank's reader failed. A part that the record leaves blank is empty.
typedef struct {
    bool present;
    int64_t cents;                   // -1 where the field holds no number
    char micr[CR_RECORD_MICR_BYTES]; // as printed, less the amount: "U1001UT123456780T0012345U"
    char auxiliary_on_us[CR_RECORD_PART_BYTES], routing[CR_RECORD_PART_BYTES];
    char on_us[CR_RECORD_PART_BYTES], sequence[CR_RECORD_PART_BYTES];
} cr_record;

typedef struct {
    int number; // the page or check, from 1
    cr_record record;
    // Damaged, or the place where the source breaks off. Decoding it fails with `error`.
    bool failed;
    cr_error error;
    struct {
        cr_store *store;
        uint64_t offset, size;
        uint64_t page; // a TIFF directory's offset, or a PDF page's number; 0 is the first
    } place;           // private
} cr_entry;

// These return nullptr where the input is unreadable, empty or of no supported format.
cr_source *cr_source_open(const char *path, cr_error *error);
// For stdin and pipes. The descriptor stays the caller's to close.
cr_source *cr_source_open_descriptor(int descriptor, cr_error *error);
// `bytes` are not copied, and must outlive the source and its entries.
cr_source *cr_source_open_memory(const void *bytes, size_t size, cr_error *error);
// Takes nullptr too.
void cr_source_close(cr_source *source);

// False after the last entry. An open source gives at least one, failed if need be.
bool cr_source_next(cr_source *source, cr_entry *entry);

// The pixels come from `arena`. If that jumps for want of memory, nothing leaks.
bool cr_entry_decode(const cr_entry *entry, cr_arena *arena, cr_scan *scan, cr_error *error);
// For every entry that cr_source_next gave, failed or not. Leaves the public fields as they are,
// and does nothing the second time, or to an entry of all zeros.
void cr_entry_release(cr_entry *entry);

#endif
