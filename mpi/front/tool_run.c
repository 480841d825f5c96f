/* libwtime_run, which plain `wtime run` preloads. The timer itself is libwtime's. */
#include "mpi/front/tool.h"
#include "mpi/job/say.h"

const char job_tool_name[] = "run";
const struct front_tool front_tool = {.loss = "MPI_Wtime was the MPI's own"};
