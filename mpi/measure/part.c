/* What makes these functions a part that the shared libwtime_mpi will load. */
#include "mpi/front/part.h"
#include "config.h"

const struct front_part wtime_part = {.version = PACKAGE_VERSION};
