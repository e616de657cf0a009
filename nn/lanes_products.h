// The two products behind a convolution on lanes, for lanes.c to call.
#ifndef NN_LANES_PRODUCTS_H
#define NN_LANES_PRODUCTS_H

#include "nn/lanes.h"

// The lanes of (place, row) start at values[NN_LANES * (places[place] + rows[row])].
typedef struct {
    float *values;
    const int *places, *rows;
    int place_count, row_count;
} nn_lane_matrix;

// to[place][row] += the sum over k of weights[row * row_step + k * sum_step] * from[place][k].
typedef struct {
    nn_lane_matrix to, from;
    const float *weights;
    int row_step, sum_step;
} nn_mixing;

typedef struct {
    void (*mix)(nn_mixing mixing);
    // products[i][j] += the sum over places and lanes of a[place][i] * b[place][j].
    void (*correlate)(nn_lane_matrix a, nn_lane_matrix b, float *products);
} nn_lane_products;

// Either runs on any CPU, but the wide one is quick only with AVX-512.
extern const nn_lane_products nn_lanes_wide, nn_lanes_narrow;

#endif
