/* Kind `metric`, for learning a model to keep. */
#pragma once

#include "kinds/tuning.h"

extern const Kind metric_kind;

/* Learns from a fold without test rows, and leaves the factor and its rank in the tally. */
bool metric_learn(const Trial *trial, const Fold *rows, Tally *tally, GError **error);

/* Refuses a rank that the data do not have, and work that cannot fit in memory. */
bool metric_check_size(const Trial *trial, size_t train_rows, GError **error);

/* The working memory of a method with `fit_unaided`, in doubles. */
double unaided_numbers(const Trial *trial, size_t train_rows);

/* The kind's `warning`, for that many training rows. */
char *metric_warning(const Trial *trial, size_t train_rows);
