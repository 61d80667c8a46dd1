/* Scores of predicted classes that give each class the same weight. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    size_t rows, predicted, right;
} ClassCounts;

static inline void count_prediction(ClassCounts *classes, uint32_t truth, uint32_t predicted) {
    classes[truth].rows++;
    classes[predicted].predicted++;
    classes[truth].right += truth == predicted;
}

/* The mean recall of the classes that have rows. */
double balanced_accuracy(const ClassCounts *classes, size_t count);

/* The mean F1 score of the classes that have rows or were predicted. */
double macro_f1(const ClassCounts *classes, size_t count);
