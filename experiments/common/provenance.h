/* What made a result. */
#pragma once

/* Of every source file's content. It is part of each trial's identity. */
const char *source_digest(void);

const char *source_version(void);
const char *compiler_version(void);
const char *blas_version(void);
char *cpu_description(void);
