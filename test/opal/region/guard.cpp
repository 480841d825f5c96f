/* Uses the scope guard in each way, and prints the regions for guard.sh to judge. */
#include <stdexcept>
#include <thread>

#include "opal/wtime.hpp"

static void throw_through_guards()
{
    const wtime::region outer("thrown through");
    const wtime::region inner("inner");
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    throw std::runtime_error("planted");
}

static void throw_past_an_end()
{
    const wtime::region outer("guarded");
    wtime_region_begin("left open");
    throw std::runtime_error("planted");
}

static void survive(void (*thrower)())
{
    try {
        thrower();
    } catch (const std::runtime_error &) {
        const wtime::region handler("handler");
    }
}

static void recurse(int depth) /* NOLINT(misc-no-recursion) */
{
    const wtime::region level("deep");
    if (depth > 1) {
        recurse(depth - 1);
    }
}

int main()
{
    survive(throw_through_guards);
    survive(throw_past_an_end);
    {
        const wtime::region temporary(std::string("a name that is too long to be stored in place"));
        const std::string over_it(45, 'x');
        static_cast<void>(over_it);
        const wtime::region nameless(static_cast<const char *>(nullptr));
        wtime_region_begin("from C");
        wtime_region_end("from C");
    }
    std::thread([] { const wtime::region other("handler"); }).join();
    recurse(WTIME_REGION_MAX_DEPTH + 3);
    {
        const wtime::region last("last");
    }
    return wtime_region_report(stdout, WTIME_CSV) + wtime_region_report(stderr, WTIME_TABLE);
}
