/* What made a result. */
#pragma once

/* Of the compiler's flags and the code that can change a trial's numbers, as
 * scripts/trial_sources.sh picks it. It is part of each trial's identity. */
const char *source_digest(void);

/* It identifies the whole source. */
const char *source_version(void);
const char *compiler_version(void);
const char *blas_version(void);
char *cpu_description(void);
