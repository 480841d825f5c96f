/* Regions that end with their scope, also when an exception leaves it. */
#include <stdexcept>
#include <wtime.hpp>

static void solve(int number)
{
    const wtime::region solving("solve");
    if (number == 3) {
        throw std::runtime_error("it diverged");
    }
}

int main()
{
    for (int number = 0; number < 10; number++) {
        const wtime::region step("step");
        try {
            solve(number);
        } catch (const std::runtime_error &) {
            const wtime::region recovering("recover");
        }
    }
    return wtime_region_report(stdout, WTIME_TABLE);
}
