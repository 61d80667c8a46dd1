/* Where the shipped configs and the large data sets are. */
#pragma once

#include "common/error.h"

/* The configs/ or share/psdlab/configs/ in the nearest folder above the running program. */
char *configs_folder(GError **error);

/* The folders in PSDLAB_DATA, then the user's cache folder, which `make data` fills. */
GStrv data_folders(void);
