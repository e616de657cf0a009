// Check stock, and the ways to put marks on it. Greys run from 0 (black) to 255, darkness and
// opacity from 0 to 1. Every mark is clipped to the page.
#ifndef PIPELINE_SYNTH_SURFACE_PAPER_H
#define PIPELINE_SYNTH_SURFACE_PAPER_H

#include "base/random.h"
#include "pipeline/image/image.h"

// Fills a page or a small crop with a background, anything from invisible to strong.
void synth_paper(cr_image *page, float dpi, cr_random *random, cr_arena *arena);

// Darkens the page by `cover`, whose top left corner goes to (x, y).
void synth_lay_ink(cr_image *page, const cr_image *cover, int x, int y, float darkness);

void synth_rule(cr_image *page, cr_point from, cr_point to, float width, float darkness);

// Blends a panel in, such as a white amount box.
void synth_shade(cr_image *page, cr_point top_left, cr_point bottom_right, float grey,
                 float opacity);

// A logo, padlock, seal, barcode or picture.
void synth_emblem(cr_image *page, cr_point top_left, cr_point bottom_right, cr_random *random,
                  cr_arena *arena);

// A plain, double, ornamental, microprint or solid band just inside the rectangle.
void synth_border(cr_image *page, cr_point top_left, cr_point bottom_right, float dpi,
                  cr_random *random, cr_arena *arena);

#endif
