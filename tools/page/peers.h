/* The data on pairs of ranks in a profile's page: who waited for whom, and who sent to whom. */
#ifndef TOOLS_PAGE_PEERS_H
#define TOOLS_PAGE_PEERS_H

#include <stdio.h>

#include "tools/result/profile.h"

void page_peers(FILE *page, const struct profile *profile);

#endif
