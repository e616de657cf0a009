#include "pipeline/api/picture.h"

#include "base/common.h"
#include "pipeline/image/encode.h"
#include "pipeline/image/warp.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_SIDE_PIXELS = 960, JPEG_QUALITY = 45 };

// Nearer to 45 degrees, a box's sides no longer tell the sides of the slanted line within it.
constexpr float MIN_COSINE_OF_TWICE_THE_SLANT = 0.5F;

// The point that `map` takes to `point`.
static cr_point preimage(const float map[9], cr_point point) {
    float a = map[0] - point.x * map[6], b = map[1] - point.x * map[7];
    float c = map[3] - point.y * map[6], d = map[4] - point.y * map[7];
    float x = point.x * map[8] - map[2], y = point.y * map[8] - map[5];
    return (cr_point){(x * d - b * y) / (a * d - b * c), (a * y - x * c) / (a * d - b * c)};
}

// `box` is upright in the source, and so bounds a slanted line: this gives the line's own box.
static checkread_box straighten(checkread_box box, const float map[9]) {
    cr_point centre = {box.x + box.width / 2.0F, box.y + box.height / 2.0F};
    cr_point middle = preimage(map, centre);
    cr_point next = cr_homography_apply(map, (cr_point){middle.x + 1, middle.y});
    float scale = hypotf(next.x - centre.x, next.y - centre.y);
    float cosine = fabsf(next.x - centre.x) / scale, sine = fabsf(next.y - centre.y) / scale;
    float twice = cosine * cosine - sine * sine;
    float width = (box.width * cosine + box.height * sine) / scale;
    float height = (box.height * cosine + box.width * sine) / scale;
    if (fabsf(twice) >= MIN_COSINE_OF_TWICE_THE_SLANT) {
        width = (box.width * cosine - box.height * sine) / twice / scale;
        height = (box.height * cosine - box.width * sine) / twice / scale;
    }
    if (!(width > 0 && height > 0 && width + height < 4 * MAX_SIDE_PIXELS)) {
        return (checkread_box){};
    }
    return (checkread_box){(int)lroundf(middle.x - width / 2), (int)lroundf(middle.y - height / 2),
                           (int)lroundf(width), (int)lroundf(height)};
}

checkread_picture cr_picture_make(const cr_image *image, const checkread_item *item,
                                  cr_arena *arena) {
    cr_point corners[4] = {
        {0, 0}, {image->width, 0}, {image->width, image->height}, {0, image->height}};
    // Where no check was found, the clerk must see all that there was.
    bool found =
        !(item->reasons & CHECKREAD_REASON_NO_CHECK) && item->corners[0][0] != item->corners[2][0];
    for (int i = 0; found && i < 4; i++) {
        corners[i] = (cr_point){item->corners[i][0], item->corners[i][1]};
    }
    float width = hypotf(corners[1].x - corners[0].x, corners[1].y - corners[0].y);
    float height = hypotf(corners[3].x - corners[0].x, corners[3].y - corners[0].y);
    float scale = MAX_SIDE_PIXELS / cr_maxf(cr_maxf(width, height), MAX_SIDE_PIXELS);
    checkread_picture picture = {.width = cr_max(1, (int)lroundf(width * scale)),
                                 .height = cr_max(1, (int)lroundf(height * scale))};

    float map[9];
    cr_homography_onto(corners, picture.width, picture.height, map);
    for (int kind = 0; kind < CHECKREAD_FIELD_KINDS; kind++) {
        if (item->fields[kind].present) {
            picture.boxes[kind] = straighten(item->fields[kind].box, map);
        }
    }

    cr_arena_mark mark = cr_arena_here(arena);
    cr_image upright = cr_image_warp(image, corners, picture.width, picture.height, arena);
    cr_encoding encoding = {.format = CR_ENCODE_JPEG, .quality = JPEG_QUALITY};
    cr_encoded encoded;
    if (cr_image_encode(&upright, encoding, arena, &encoded, nullptr)) {
        picture.jpeg = malloc(encoded.size);
    }
    if (picture.jpeg) {
        picture.size = encoded.size;
        memcpy(picture.jpeg, encoded.bytes, encoded.size);
    }
    cr_arena_rewind(arena, mark);
    return picture;
}
