/* Keeps just the end of a command's output in a file, which is up to date if we are killed. */
#pragma once

#include "common/error.h"

typedef struct OutputTail OutputTail;

OutputTail *output_tail_open(const char *path, GError **error);

/* The descriptor that the command writes to. */
int output_tail_input(const OutputTail *tail);

/* Takes in what has been written so far, without waiting for more. */
void output_tail_close(OutputTail *tail);
