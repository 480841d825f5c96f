/* The shared libwtime_mpi loads a library as its part only if it defines this symbol. */
#include "mpi/front/part.h"
#include "config.h"

const struct front_part wtime_part = {.version = PACKAGE_VERSION};
