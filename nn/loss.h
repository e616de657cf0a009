// Losses. Each returns its value and adds `scale` times its gradient to `gradient`.
#ifndef NN_LOSS_H
#define NN_LOSS_H

// Turns scores into log probabilities, in place.
void nn_log_softmax(float *scores, int count);
// Turns the gradient of those log probabilities into that of the scores, in place.
void nn_log_softmax_backward(const float *log_probabilities, float *gradient, int count);

// The log loss: minus the log of the right class's softmax probability.
float nn_class_loss(const float *scores, int count, int right, float scale, float *gradient);
// How far the right class's score is below the best: 0, and no gradient, once it wins.
float nn_perceptron_loss(const float *scores, int count, int right, float scale, float *gradient);
// The mean of the squared differences.
float nn_squared_loss(const float *values, const float *targets, int count, float scale,
                      float *gradient);
// Cross-entropy of a log-odds against a probability.
float nn_logistic_loss(float log_odds, float target, float scale, float *gradient);
// Squared within `width` of the target and linear beyond, with a slope of 1.
float nn_huber_loss(float value, float target, float width, float scale, float *gradient);

#endif
