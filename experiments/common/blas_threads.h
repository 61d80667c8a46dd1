#pragma once

/* A program that links this calls it first, and so gets its cores back. */
void blas_use_one_thread(void);
