/* Making the loader put wtime's libraries first. The build picks one preload_*.c. */
#ifndef TOOLS_COMMAND_PRELOAD_H
#define TOOLS_COMMAND_PRELOAD_H

/* Arranges for libwtime, whose file is `name` in `folder`, and for `tool` to be loaded. Returns a
 * command status. */
int preload_arrange(const char *folder, const char *name, const char *tool);

/* Why the executable at this path will ignore the preload, or null. */
const char *preload_obstacle(const char *path);

#endif
