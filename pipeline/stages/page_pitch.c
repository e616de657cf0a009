// Measures the pitch of a MICR line without reading it. Its characters stand on a grid, spaces and
// all, so that the ink along it has one strong frequency, with a period near the line's height.
#include "pipeline/stages/page_parts.h"

#include "base/common.h"
#include "pipeline/image/warp.h"

enum { MIN_CHARACTERS = 14, MAX_CHARACTERS = 66, STEPS_A_CHARACTER = 2 };
constexpr float MIN_PITCH = 3;           // pixels
constexpr float MIN_PITCH_SHARE = 0.55F; // of the line's height, which the coarse marks overstate
constexpr float MAX_PITCH_SHARE = 1.3F;
constexpr float MIN_POWER = 0.16F; // share of the variation that is at the one frequency

// The squared size of one Fourier coefficient (Goertzel's recurrence).
static float power_at(const float *signal, int length, float cycles) {
    float twice_cosine = 2 * cosf(360 * CR_DEGREE * cycles / length);
    float last = 0;
    float before = 0;
    for (int i = 0; i < length; i++) {
        float next = signal[i] - before + twice_cosine * last;
        before = last;
        last = next;
    }
    return last * last + before * before - twice_cosine * last * before;
}

float cr_page_pitch(const cr_survey *survey, const cr_region *line, cr_arena *arena) {
    int length = (int)cr_region_width(line);
    int height = (int)cr_region_height(line);
    cr_image ink = cr_image_warp(&survey->grey, line->corners, length, height, arena);
    float *profile = CR_ZEROS(arena, float, length);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < length; x++) {
            profile[x] += ink.pixels[y * length + x];
        }
    }
    float variation = 0;
    for (int x = 0; x < length; x++) { // differences leave out the slow change from word to space
        profile[x] = profile[cr_min(x + 3, length - 1)] - profile[x];
        variation += profile[x] * profile[x];
    }
    float fewest = cr_maxf(MIN_CHARACTERS, length / (MAX_PITCH_SHARE * height));
    float most = cr_minf(MAX_CHARACTERS, length / cr_maxf(MIN_PITCH, MIN_PITCH_SHARE * height));
    float strongest = MIN_POWER * variation * length;
    float pitch = 0;
    for (int i = (int)(fewest * STEPS_A_CHARACTER); i <= most * STEPS_A_CHARACTER; i++) {
        float power = power_at(profile, length, (float)i / STEPS_A_CHARACTER);
        if (2 * power > strongest) {
            strongest = 2 * power;
            pitch = (float)length * STEPS_A_CHARACTER / i;
        }
    }
    return pitch;
}
