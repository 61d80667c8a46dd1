#include "support/metric_methods.h"

#include "psdlab.h"

#include <math.h>

psdlab_status fit_metric(metric_method method, const labelled_problem *problem,
                         psdlab_monitor monitor, size_t rank, double *factor,
                         psdlab_fit_report *report) {
    psdlab_itml_options itml = psdlab_itml_defaults();
    psdlab_epoch_options online = psdlab_epoch_defaults();
    psdlab_lmnn_options lmnn = psdlab_lmnn_defaults();
    itml.monitor = online.monitor = lmnn.monitor = monitor;
    if (method == LOGDET_KL)
        itml.gamma = INFINITY;
    switch (method) {
    case LEGO:
        return psdlab_lego(&problem->data, PSDLAB_AUTO, &online, rank, factor, report);
    case POLA:
        return psdlab_pola(&problem->data, PSDLAB_AUTO, &online, rank, factor, report);
    case LMNN:
        return psdlab_lmnn(&problem->data, problem->classes, &lmnn, rank, factor, report);
    default:
        return psdlab_itml(&problem->data, &itml, rank, factor, report);
    }
}
