// The products of lanes_products.h, cut into tiles whose sums stay in registers. The file that
// includes this gives the sizes, and the compiler picks the instructions.
#include "base/common.h"
#include "nn/lanes_products.h"

typedef float vector __attribute__((vector_size(WIDTH * sizeof(float)), may_alias));

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

enum { PARTS = NN_LANES / WIDTH };

INLINE vector *at(const nn_lane_matrix *matrix, long offset) {
    return (vector *)matrix->values + PARTS * offset;
}

INLINE void mix_tile(const nn_mixing *m, int place, int row, const int places, const int rows) {
    vector sums[TILE_PLACES * PARTS][LONE_PLACE_ROWS];
    const vector *from[TILE_PLACES * PARTS];
    const float *weights[LONE_PLACE_ROWS];
    UNROLLED for (int r = 0; r < rows; r++) {
        weights[r] = m->weights + cr_min(row + r, m->to.row_count - 1) * m->row_step;
        UNROLLED for (int v = 0; v < places * PARTS; v++) {
            sums[v][r] = (vector){};
            from[v] = at(&m->from, m->from.places[place + v / PARTS]) + v % PARTS;
        }
    }
    for (long k = 0; k < m->from.row_count; k++) {
        long offset = (long)PARTS * m->from.rows[k];
        UNROLLED for (int r = 0; r < rows; r++) {
            float weight = weights[r][k * m->sum_step];
            UNROLLED for (int v = 0; v < places * PARTS; v++) {
                sums[v][r] += weight * from[v][offset];
            }
        }
    }
    UNROLLED for (int r = 0; r < rows; r++) {
        if (row + r < m->to.row_count) {
            UNROLLED for (int v = 0; v < places * PARTS; v++) {
                at(&m->to, m->to.rows[row + r] + m->to.places[place + v / PARTS])[v % PARTS] +=
                    sums[v][r];
            }
        }
    }
}

CR_VECTORIZED static void mix(nn_mixing m) {
    int place = 0;
    for (; place + TILE_PLACES <= m.to.place_count; place += TILE_PLACES) {
        for (int row = 0; row < m.to.row_count; row += TILE_ROWS) {
            mix_tile(&m, place, row, TILE_PLACES, TILE_ROWS);
        }
    }
    for (; place < m.to.place_count; place++) {
        for (int row = 0; row < m.to.row_count; row += LONE_PLACE_ROWS) {
            mix_tile(&m, place, row, 1, LONE_PLACE_ROWS);
        }
    }
}

INLINE float total(const vector *whole) {
    typedef float four __attribute__((vector_size(4 * sizeof(float)), may_alias));
    const four *parts = (const four *)whole;
    four sum = parts[0];
    UNROLLED for (int i = 1; i < WIDTH / 4; i++) {
        sum += parts[i];
    }
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

CR_VECTORIZED static void correlate(nn_lane_matrix a, nn_lane_matrix b, float *products) {
    for (int i = 0; i < a.row_count; i += DOWN) {
        for (int j = 0; j < b.row_count; j += ACROSS) {
            vector sums[DOWN][ACROSS];
            const vector *left[DOWN], *right[ACROSS];
            UNROLLED for (int u = 0; u < DOWN; u++) {
                left[u] = at(&a, a.rows[cr_min(i + u, a.row_count - 1)]);
                UNROLLED for (int v = 0; v < ACROSS; v++) {
                    right[v] = at(&b, b.rows[cr_min(j + v, b.row_count - 1)]);
                    sums[u][v] = (vector){};
                }
            }
            for (int place = 0; place < a.place_count; place++) {
                long in_a = (long)PARTS * a.places[place], in_b = (long)PARTS * b.places[place];
                UNROLLED for (int part = 0; part < PARTS; part++) {
                    UNROLLED for (int u = 0; u < DOWN; u++) {
                        UNROLLED for (int v = 0; v < ACROSS; v++) {
                            sums[u][v] += left[u][in_a + part] * right[v][in_b + part];
                        }
                    }
                }
            }
            UNROLLED for (int u = 0; u < DOWN; u++) {
                UNROLLED for (int v = 0; v < ACROSS; v++) {
                    vector sum = sums[u][v];
                    if (i + u < a.row_count && j + v < b.row_count) {
                        products[(i + u) * b.row_count + j + v] += total(&sum);
                    }
                }
            }
        }
    }
}
