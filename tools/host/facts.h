#ifndef TOOLS_HOST_FACTS_H
#define TOOLS_HOST_FACTS_H

#include "tools/result/json.h"

/* Every key of opal_host_fact_list; what is unknown is null. */
json_object *opal_host_facts(void);

extern const struct opal_column opal_host_fact_list[];

#endif
