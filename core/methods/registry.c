#include "methods/method.h"

#define METHODS(METHOD)                                                                            \
    METHOD(auto)                                                                                   \
    METHOD(flat)                                                                                   \
    METHOD(polar)                                                                                  \
    METHOD(affine_invariant)                                                                       \
    METHOD(log_euclidean)                                                                          \
    METHOD(sgd)                                                                                    \
    METHOD(oja)                                                                                    \
    METHOD(itml)                                                                                   \
    METHOD(logdet_kl)                                                                              \
    METHOD(lego)                                                                                   \
    METHOD(pola)                                                                                   \
    METHOD(lmnn)                                                                                   \
    METHOD(ksr)                                                                                    \
    METHOD(mvu)                                                                                    \
    METHOD(kpca)                                                                                   \
    METHOD(pca)                                                                                    \
    METHOD(euclidean)

#define DECLARE(name) extern const Method name##_method;
#define POINT_AT(name) &name##_method,

METHODS(DECLARE)

const Method *const all_methods[] = {METHODS(POINT_AT) NULL};

const Method *method_find(const char *name) {
    for (const Method *const *method = all_methods; *method; method++)
        if (g_ascii_strcasecmp((*method)->name, name) == 0)
            return *method;
    return NULL;
}

bool method_has_key(const Method *method, const char *key) {
    for (size_t i = 0; method->tables[i]; i++)
        if (param_find(method->tables[i], key))
            return true;
    return false;
}
