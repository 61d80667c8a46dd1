#include "methods/method.h"

const Method euclidean_method = {
    .name = "euclidean",
    .summary = "W = I: learns nothing",
    .colour = "#777777",
    .kinds = "metric",
};
