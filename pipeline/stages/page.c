// Cuts a region out of its image, and keeps the way back to the source's pixels.
#include "pipeline/stages/page_parts.h"

#include "base/common.h"
#include "pipeline/image/warp.h"

enum { MAX_WIDTH = 1700 }; // pixels: 200 dpi on the widest check

static bool is_whole(const cr_image *source, const cr_region *region) {
    cr_region whole = cr_region_whole(source);
    for (int i = 0; i < 4; i++) {
        if (cr_distance(whole.corners[i], region->corners[i]) > 0) {
            return false;
        }
    }
    return true;
}

cr_page cr_page_cut(const cr_image *source, const cr_region *region, cr_arena *arena) {
    cr_page page = {.image = *source, .region = *region};
    if (!is_whole(source, region)) {
        float width = cr_region_width(region);
        float height = cr_region_height(region);
        float scale = MAX_WIDTH / cr_maxf(cr_maxf(width, height), MAX_WIDTH);
        page.image = cr_image_warp(source, region->corners, cr_max(1, (int)lroundf(width * scale)),
                                   cr_max(1, (int)lroundf(height * scale)), arena);
    }
    if (cr_page_is_negative(source, region)) {
        page.image = cr_page_invert(&page.image, arena);
    }
    cr_homography_onto(region->corners, page.image.width, page.image.height, page.to_source);
    return page;
}

CR_VECTORIZED static void reverse(const uint8_t *restrict in, size_t count, uint8_t *restrict out) {
    for (size_t i = 0; i < count; i++) {
        out[i] = in[count - 1 - i];
    }
}

cr_page cr_page_turn(const cr_page *page, cr_arena *arena) {
    size_t count = (size_t)page->image.width * page->image.height;
    cr_page turned = {
        .image = {page->image.width, page->image.height, cr_arena_take(arena, count)}};
    reverse(page->image.pixels, count, turned.image.pixels);
    for (int i = 0; i < 4; i++) {
        turned.region.corners[i] = page->region.corners[(i + 2) % 4];
    }
    cr_homography_onto(turned.region.corners, turned.image.width, turned.image.height,
                       turned.to_source);
    return turned;
}

cr_point cr_page_to_source(const cr_page *page, cr_point point) {
    return cr_homography_apply(page->to_source, point);
}
