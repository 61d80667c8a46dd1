/* One solve for a sweep over the rank, where a method does the same work for every rank and keeps
 * the first columns. Each repeat still solves, so that it has a time of its own. */
#pragma once

#include "kinds/kind.h"

/* As the method's fit(). If the solve was done before, `*seconds` gains what it took then. */
psdlab_status fit_nested(const Trial *trial, Task task, double *factor, psdlab_fit_report *report,
                         double *seconds);
