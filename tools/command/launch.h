/* Becoming the user's program, with wtime's libraries loaded ahead of its MPI. */
#ifndef TOOLS_COMMAND_LAUNCH_H
#define TOOLS_COMMAND_LAUNCH_H

/* `tool` is the library to load ahead of libwtime, such as "libwtime_profile". Returns only on
 * failure, with the status to exit with. */
int launch_program(char **arguments, const char *tool);

#endif
