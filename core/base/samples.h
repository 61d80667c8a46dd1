/* Checks of samples and losses, shared by the functions that take them. */
#pragma once

#include "base/dense.h"

psdlab_status psd_check_loss(const psdlab_loss *loss);

/* Checks the pointers, the sparse structure and the labels, but makes no pass over dense values. */
psdlab_status psd_check_samples(const psdlab_samples *samples, const psdlab_loss *loss);

/* For rows whose labels are not read: there is one at least, and every value is finite. */
psdlab_status psd_check_rows(const psdlab_samples *rows);

/* out += scale · row */
void psd_add_row(double *out, double scale, const psdlab_samples *samples, size_t row);
