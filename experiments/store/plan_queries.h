#pragma once

#include "plan/plan.h"

/* Refuses the plans (of Plan) if a claim's SQL would not run on a results database. */
bool check_plan_queries(const GPtrArray *plans, GError **error);
