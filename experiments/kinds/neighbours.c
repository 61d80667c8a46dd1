#include "kinds/neighbours.h"

bool count_mistakes(double *mistakes, Part train, Part test, size_t dim, size_t k, GError **error) {
    g_autofree uint32_t *predicted = g_new(uint32_t, test.rows);
    if (test.rows && !library_ok(psdlab_knn_classify(train.features, train.classes, train.rows,
                                                     test.features, test.rows, dim, k, predicted),
                                 error))
        return false;
    for (size_t i = 0; i < test.rows; i++)
        *mistakes += predicted[i] != test.classes[i];
    return true;
}
