#include "model/confusion.h"

double balanced_accuracy(const ClassCounts *classes, size_t count) {
    double sum = 0, present = 0;
    for (const ClassCounts *own = classes; own < classes + count; own++) {
        sum += own->rows ? (double)own->right / (double)own->rows : 0;
        present += own->rows > 0;
    }
    return sum / present;
}

double macro_f1(const ClassCounts *classes, size_t count) {
    double sum = 0, present = 0;
    for (const ClassCounts *own = classes; own < classes + count; own++) {
        sum += own->right ? 2 * (double)own->right / (double)(own->rows + own->predicted) : 0;
        present += own->rows + own->predicted > 0;
    }
    return sum / present;
}
