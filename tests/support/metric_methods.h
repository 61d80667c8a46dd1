/* Every metric-learning baseline behind one signature, with its defaults. */
#pragma once

#include "support/labelled.h"

typedef enum { ITML, LOGDET_KL, LEGO, POLA, LMNN } metric_method;

#define FOR_EACH_METHOD(method) for (metric_method method = ITML; (method) <= LMNN; (method)++)

psdlab_status fit_metric(metric_method method, const labelled_problem *problem,
                         psdlab_monitor monitor, size_t rank, double *factor,
                         psdlab_fit_report *report);
