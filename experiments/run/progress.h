/* Progress on stderr: a bar on a terminal, and a line now and then elsewhere. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t total, done, spoilt;
    double started, shown_at;
    bool on_terminal;
} Progress;

Progress progress_start(size_t total);
void progress_show(Progress *progress);
/* Prints a line of its own, without tearing the bar. */
void progress_say(const Progress *progress, const char *line);
void progress_end(const Progress *progress);
