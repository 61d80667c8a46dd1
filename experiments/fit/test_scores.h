/* How a model's predictions compare with the labels of a file. */
#pragma once

#include "model/confusion.h"
#include "model/model.h"

typedef struct {
    const Model *model;
    ClassCounts *classes; /* the model's, and a last one for those that it does not have */
    size_t labelled, right;
    double squared_error, mean_target, target_squares;
} TestScores;

TestScores test_scores_new(const Model *model);
void test_scores_clear(TestScores *scores);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TestScores, test_scores_clear)

/* `truth` is NO_CLASS if the model does not have the row's class. */
void test_scores_add_class(TestScores *scores, uint32_t truth, uint32_t predicted);
void test_scores_add_target(TestScores *scores, double target, double predicted);

/* These two write to standard error. */
void test_scores_print(const TestScores *scores);
/* The score that the model got on held-out rows while it was fitted. */
void print_held_out_score(const Model *model);
