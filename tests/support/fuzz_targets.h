/* Our parsers, fed arbitrary bytes. Each aborts unless it gets a sound result or an error. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name;
    void (*feed)(const uint8_t *bytes, size_t size);
} FuzzTarget;

/* Ends with one that has no name. */
extern const FuzzTarget fuzz_targets[];
