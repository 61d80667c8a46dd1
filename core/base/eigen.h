#pragma once

#include "base/factorise.h"

/* Makes each column's largest entry positive. An eigenvector's sign is arbitrary; fixing it makes
 * results comparable between libraries. */
void psd_fix_signs(psd_matrix vectors);
