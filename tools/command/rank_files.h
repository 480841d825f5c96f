/* The files that single ranks leave beside a profile's name. */
#ifndef TOOLS_COMMAND_RANK_FILES_H
#define TOOLS_COMMAND_RANK_FILES_H

#include "tools/result/result.h"

/* NAME.rankN.json for NAME.json, the newest first. The caller frees them with rank_files_free. */
text_list rank_files_beside(const char *path);
void rank_files_free(text_list *paths);

/* Whether two ranks' files are of one run. */
bool rank_files_agree(const struct result *one, const struct result *other);

/* Whether the rank has got further than the profile: in a later run, or in a later session. */
bool rank_file_is_later(const struct result *part, const struct result *whole);

#endif
