/* libpsdlab: regression on fixed-rank positive semidefinite matrices, metric learning and averaged
 * SGD. This header includes one header for each topic. These conventions hold in all of them:
 *
 * - Arrays are row-major, so `count` points of `dim` coordinates are a count × dim array.
 * - W = G Gᵀ is held as its factor G, whose `rank` columns each lie together: a rank × dim array.
 *   G is defined only up to a rotation, so compare two models through W.
 * - The caller allocates and owns every array, and no pointer is kept after a call or may be NULL,
 *   unless the function says otherwise.
 * - After a failure, psdlab_last_error() gives the cause. Outputs are then unspecified, unless the
 *   function says otherwise.
 * - No function prints, exits or keeps shared state; calls on different data may run in parallel.
 *
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef PSDLAB_H
#define PSDLAB_H

#define PSDLAB_VERSION "0.3.0"

#include "psdlab/auto.h"
#include "psdlab/base.h"
#include "psdlab/baselines.h"
#include "psdlab/eval.h"
#include "psdlab/kernel.h"
#include "psdlab/model.h"
#include "psdlab/psd.h"
#include "psdlab/sgd.h"

#endif
