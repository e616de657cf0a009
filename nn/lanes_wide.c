// Tiles for 32 registers of 16 floats.
enum { WIDTH = 16, TILE_PLACES = 4, TILE_ROWS = 6, LONE_PLACE_ROWS = 12, DOWN = 4, ACROSS = 6 };

#include "nn/lanes_tiles.h"

const nn_lane_products nn_lanes_wide = {mix, correlate};
