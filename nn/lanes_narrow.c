// Tiles for 16 registers of 8 floats.
enum { WIDTH = 8, TILE_PLACES = 1, TILE_ROWS = 6, LONE_PLACE_ROWS = 6, DOWN = 4, ACROSS = 3 };

#include "nn/lanes_tiles.h"

const nn_lane_products nn_lanes_narrow = {mix, correlate};
