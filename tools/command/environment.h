/* Puts an entry at the front of a colon-separated variable. */
#ifndef TOOLS_COMMAND_ENVIRONMENT_H
#define TOOLS_COMMAND_ENVIRONMENT_H

void environment_prepend(const char *variable, const char *entry);

#endif
