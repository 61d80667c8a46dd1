#pragma once

#include "methods/method.h"

/* Runs a user's command. The context of its task is the Script. */
extern const Method outside_method;
