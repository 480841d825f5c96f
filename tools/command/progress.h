/* One line on standard error that rewrites itself, if a person is there to see it. */
#ifndef TOOLS_COMMAND_PROGRESS_H
#define TOOLS_COMMAND_PROGRESS_H

#include "opal/base/compiler.h"

void progress_show(const char *format, ...) OPAL_PRINTF(1, 2);
void progress_clear(void);

#endif
