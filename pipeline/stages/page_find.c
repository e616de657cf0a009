#include "pipeline/stages/page.h"

int cr_page_find(const cr_image *source, cr_arena *arena, cr_region regions[CR_MAX_REGIONS]) {
    (void)arena;
    float w = source->width;
    float h = source->height;
    regions[0] = w >= h ? (cr_region){{{0, 0}, {w, 0}, {w, h}, {0, h}}}
                        : (cr_region){{{w, 0}, {w, h}, {0, h}, {0, 0}}};
    return 1;
}
