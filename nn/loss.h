// Losses. Each returns its value and adds `scale` times its gradient to `gradient`.
#ifndef NN_LOSS_H
#define NN_LOSS_H

// Turns scores into log probabilities, in place.
void nn_log_softmax(float *scores, int count);
// Turns the gradient of those log probabilities into that of the scores, in place.
void nn_log_softmax_backward(const float *log_probabilities, float *gradient, int count);

// Minus the log of the right class's softmax probability.
float nn_class_loss(const float *scores, int count, int right, float scale, float *gradient);
// Cross-entropy of a log-odds against a probability.
float nn_logistic_loss(float log_odds, float target, float scale, float *gradient);
// Squared within `width` of the target and linear beyond, with a slope of 1.
float nn_huber_loss(float value, float target, float width, float scale, float *gradient);

#endif
