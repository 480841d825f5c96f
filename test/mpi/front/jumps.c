/* This CPU's entries, with a front_bind of the test's own. */
#include "mpi/front/entries.h"
#include "test/support/tap.h"

FRONT_DEFINE_FIRST_CALL
FRONT_C_ENTRY(0, unused_entry)
FRONT_FORTRAN_ENTRY(1, weigh_)

typedef int64_t weigher(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t,
                        int64_t, int64_t, int64_t);
weigher weigh_;
weigher weigh__; /* NOLINT(*-reserved-identifier) */

__attribute__((used)) _Atomic opal_function front_targets[2];

static int binds;
static size_t bound_entry;
static const void *bound_caller;
static const void *seen_caller;

/* More arguments than either CPU has registers for. */
static OPAL_NOINLINE int64_t weigh(int64_t a, int64_t b, int64_t c, int64_t d, int64_t e, int64_t f,
                                   int64_t g, int64_t h, int64_t i, int64_t j, int64_t k)
{
    const int64_t digits[] = {a, b, c, d, e, f, g, h, i, j, k};
    int64_t number = 0;
    seen_caller = __builtin_return_address(0);
    for (size_t place = 0; place < OPAL_COUNT_OF(digits); place++) {
        number = 10 * number + digits[place];
    }
    return number;
}

/* Printing uses the registers up, and needs the stack aligned. */
__attribute__((used)) opal_function front_bind(size_t entry, const void *caller)
{
    printf("# binding %zu %d %d %d %d %d %d %d %f\n", entry, 0, 0, 0, 0, 0, 0, 0, 0.5);
    binds++;
    bound_entry = entry;
    bound_caller = caller;
    front_targets[entry] = (opal_function)weigh;
    return (opal_function)weigh;
}

int main(void)
{
    tap_equal(weigh_(1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2), 12345678912,
              "a first call keeps its arguments");
    tap_check(bound_entry == 1 && bound_caller == seen_caller,
              "and its return address, which front_bind is told");
    tap_equal(weigh__(9, 8, 7, 6, 5, 4, 3, 2, 1, 9, 8), 98765432198, "so does a later one");
    tap_equal(binds, 1, "which is not bound again, under either spelling");
    return tap_done();
}
