#include "verdicts/metrics.h"

#include "base/text.h"

#include <math.h>

bool metric_is_better_high(const char *metric) {
    return words_include("nmi|macro_f1|recall_at_k|map_at_r|" SHARE_METRIC, metric);
}

double metric_if_diverged(const char *metric) {
    if (g_str_equal(metric, SHARE_METRIC))
        return 0;
    if (!words_include("test_mse|train_mse|gradient_norm|error|balanced_error|macro_f1|recall_at_k|"
                       "map_at_r|nmi|excess|slope",
                       metric))
        return NAN;
    return metric_is_better_high(metric) ? -INFINITY : INFINITY;
}

bool metric_is_positive(const char *metric) {
    return !g_str_has_suffix(metric, "slope") && !g_str_has_prefix(metric, "tuned_");
}

bool metric_is_proportion(const char *metric) {
    return words_include("error|balanced_error|macro_f1|recall_at_k|map_at_r", metric);
}
