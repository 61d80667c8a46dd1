/* From a source to a model. Notes on how it was read go to standard error. */
#pragma once

#include "data/source.h"
#include "model/model.h"

typedef struct {
    const DataSource *source;
    ReadOptions reading;
    const char *method;
    size_t rank; /* 0 leaves it to the method */
    uint64_t seed;
    char *const *settings; /* "KEY=VALUE"; may be NULL */
    const char *pairs;     /* a metric's: the path of a file of pairs, or NULL */
    const char *loss;      /* a linear model's: logistic, squared or NULL */
} Lesson;

Model *learn_metric(const Lesson *lesson, GError **error);

/* By averaged SGD, in memory that does not grow with the rows. */
Model *learn_linear(const Lesson *lesson, GError **error);

/* Refuses a label that is the same in every row. */
bool check_several_classes(const Dataset *described, const Lesson *lesson, GError **error);

/* Prints the notes, and a line on the rows, features and label. */
void announce_lesson(const Lesson *lesson, const Dataset *described, size_t rows);

/* Refuses beforehand a model of the data `name` that takes this many numbers for each feature,
 * beside its scaling. */
bool check_model_fits(const char *name, size_t dim, size_t numbers, GError **error);
