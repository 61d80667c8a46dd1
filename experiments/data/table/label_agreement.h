/* Whether rows that share a value in a column also share their label, as a patient's rows do. */
#pragma once

#include "data/table/cells.h"

typedef struct {
    const Cells *cells;
    bool has_targets;
    /* The labelled rows in a random order, so that the first few tell of all. */
    size_t count, *rows;
    double chance, scale; /* how much two labels differ on average, and how much where they do */
} LabelSample;

/* It has no rows if the cells have no label. */
LabelSample label_sample(const Cells *cells, LabelType type);

static inline void label_sample_clear(LabelSample *sample) {
    g_free(sample->rows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LabelSample, label_sample_clear)

typedef enum {
    AGREEMENT_NONE,    /* or no more than chance gives, or the column has fractions or few values */
    AGREEMENT_CLASSES, /* the column has about one value for each class */
    AGREEMENT_MEASURED, /* neighbouring numbers agree too, or the rows are copies */
    AGREEMENT_GROUPS
} Agreement;

enum { FEWEST_GROUPS = 8 };

/* Looks at only a few rows of an ordinary column. */
Agreement label_agreement(const LabelSample *sample, size_t column);
