#include "figures/drawing/camera.h"

#include <math.h>

/* The cosine of the angle between the line of sight and the normal of a flat outline. */
static double facing(const Trace *outline, Camera camera) {
    double normal[3] = {0};
    for (guint i = 0; i + 1 < outline->points->len; i++) {
        const Point *from = trace_point(outline, i), *to = trace_point(outline, i + 1);
        normal[0] += from->y * to->z - from->z * to->y;
        normal[1] += from->z * to->x - from->x * to->z;
        normal[2] += from->x * to->y - from->y * to->x;
    }
    double tilt = camera.tilt * G_PI / 180, turn = camera.turn * G_PI / 180;
    double along_sight =
        sin(tilt) * (normal[0] * sin(turn) - normal[1] * cos(turn)) + normal[2] * cos(tilt);
    return fabs(along_sight) / hypot(hypot(normal[0], normal[1]), normal[2]);
}

Camera camera_for_panel(const Panel *panel) {
    static const int turns[] = {35, 55, 125, 145, 215, 235, 305, 325};
    /* A plane that faces us squarely shows no depth, so more than this gains nothing. */
    const double enough = 0.5;
    Camera best = {0};
    double best_score = -1;
    for (size_t i = 0; i < G_N_ELEMENTS(turns); i++) {
        Camera camera = {66, turns[i]};
        double score = enough;
        for (guint j = 0; j < panel->traces->len; j++) {
            const Trace *trace = panel->traces->pdata[j];
            if (trace->mark == MARK_OUTLINE)
                score = fmin(score, facing(trace, camera));
        }
        if (score > best_score) {
            best_score = score;
            best = camera;
        }
    }
    return best;
}
