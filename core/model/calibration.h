/* Turns the votes on held-out rows into a model's calibration. */
#pragma once

#include "model/model.h"

typedef struct {
    GArray *shares; /* double: of each row, that of its true class and then the others */
    GArray *ends;   /* guint: where each row's end */
} HeldOutVotes;

HeldOutVotes held_out_votes_new(void);
void held_out_votes_clear(HeldOutVotes *kept);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HeldOutVotes, held_out_votes_clear)

void held_out_votes_add(HeldOutVotes *kept, const Votes *votes, uint32_t truth);

/* The calibration with the least log loss on those rows. */
Calibration calibrate(const HeldOutVotes *kept, size_t class_count);
