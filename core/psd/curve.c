#include "psd/curve.h"

typedef struct {
    psd_curve base;
    const psd_space *space;
    const double *point;
    double *tangent;
} plain_curve;

static double gradient(psd_curve *curve, double *point, psd_matrix product) {
    plain_curve *c = (plain_curve *)curve;
    c->point = point;
    return c->space->geometry->gradient(c->tangent, c->space, point, product);
}

static bool retract(psd_curve *curve, double *next, double step) {
    const plain_curve *c = (const plain_curve *)curve;
    return c->space->geometry->retract(next, c->space, c->point, step, c->tangent);
}

psd_curve *psd_take_curve(psd_arena *arena, const psd_space *space) {
    psd_curve *own = space->geometry->take_curve ? space->geometry->take_curve(arena, space) : NULL;
    if (own)
        return own;
    plain_curve plain = {
        {gradient, retract}, space, NULL, psd_take(arena, double, space->tangent_size)};
    return psd_take_copy(arena, &plain, sizeof plain);
}
