/* The C++ guard, beside the pair of C calls that it stands for. */
#include "opal/wtime.hpp"
#include "test/perf/compare.h"

REPEAT(pair, wtime_region_begin("update_halo"); wtime_region_end("update_halo"))
REPEAT(guard, const wtime::region halo("update_halo"))

int main()
{
    struct contender all[] = {{"a pair by name", pair, 0}, {"the C++ guard", guard, 0}};
    compare(all, 2, 50000);
    print_ratio(all[1].name, all[1].median_ns, all[0].name, all[0].median_ns);
}
