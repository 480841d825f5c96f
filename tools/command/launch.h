/* Becoming the user's program, with wtime's libraries loaded ahead of its MPI. */
#ifndef TOOLS_COMMAND_LAUNCH_H
#define TOOLS_COMMAND_LAUNCH_H

/* `extra` is a library to load ahead of libwtime, such as "libwtime_profile", or null. Returns
 * only on failure, with the status to exit with. */
int launch_program(char **arguments, const char *extra);

/* Puts an entry at the front of a colon-separated variable. Returns 0 or -1, as setenv does. */
int launch_prepend(const char *variable, const char *entry);

/* ---- The build picks one preload_*.c. ---- */

/* Arranges for libwtime, whose file is `name` in `folder`, and `extra` to be loaded. */
int preload_arrange(const char *folder, const char *name, const char *extra);

/* Why the executable at this path will ignore the preload, or null. */
const char *preload_obstacle(const char *path);

#endif
