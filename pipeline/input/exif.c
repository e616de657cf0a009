#include "pipeline/input/decoders.h"

#include <libexif/exif-data.h>

int cr_exif_orientation(const uint8_t *block, size_t size) {
    ExifData *data = exif_data_new_from_data(block, (unsigned)size);
    if (!data) {
        return 0;
    }
    int orientation = 0;
    const ExifEntry *entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2) {
        orientation = exif_get_short(entry->data, exif_data_get_byte_order(data));
    }
    exif_data_unref(data);
    return orientation;
}
