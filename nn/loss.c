#include "nn/loss.h"

#include "nn/exponential.h"

#include <math.h>

CR_VECTORIZED static float log_sum_exp(const float *scores, int count) {
    float best = -INFINITY, sum = 0;
#pragma omp simd reduction(max : best)
    for (int i = 0; i < count; i++) {
        best = cr_maxf(best, scores[i]);
    }
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < count; i++) {
        sum += nn_exp(scores[i] - best);
    }
    return best + logf(sum);
}

CR_VECTORIZED void nn_log_softmax(float *scores, int count) {
    float total = log_sum_exp(scores, count);
    for (int i = 0; i < count; i++) {
        scores[i] -= total;
    }
}

CR_VECTORIZED void nn_log_softmax_backward(const float *log_probabilities, float *gradient,
                                           int count) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < count; i++) {
        sum += gradient[i];
    }
    for (int i = 0; i < count; i++) {
        gradient[i] -= sum * nn_exp(log_probabilities[i]);
    }
}

float nn_class_loss(const float *scores, int count, int right, float scale, float *gradient) {
    float total = log_sum_exp(scores, count);
    for (int i = 0; i < count; i++) {
        gradient[i] += scale * (nn_exp(scores[i] - total) - (float)(i == right));
    }
    return total - scores[right];
}

float nn_perceptron_loss(const float *scores, int count, int right, float scale, float *gradient) {
    int best = right;
    for (int i = 0; i < count; i++) {
        best = scores[i] > scores[best] ? i : best;
    }
    gradient[best] += scale;
    gradient[right] -= scale;
    return scores[best] - scores[right];
}

float nn_squared_loss(const float *values, const float *targets, int count, float scale,
                      float *gradient) {
    float sum = 0;
    for (int i = 0; i < count; i++) {
        float miss = values[i] - targets[i];
        gradient[i] += scale * 2 * miss / count;
        sum += miss * miss;
    }
    return sum / count;
}

float nn_logistic_loss(float log_odds, float target, float scale, float *gradient) {
    *gradient += scale * (nn_logistic(log_odds) - target);
    return cr_maxf(log_odds, 0) - target * log_odds + logf(1 + nn_exp(-fabsf(log_odds)));
}

float nn_huber_loss(float value, float target, float width, float scale, float *gradient) {
    float miss = value - target;
    *gradient += scale * cr_clampf(miss / width, -1, 1);
    return fabsf(miss) < width ? miss * miss / (2 * width) : fabsf(miss) - width / 2;
}
