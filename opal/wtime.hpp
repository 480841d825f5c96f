/* wtime for C++11 and later: all of wtime.h, and a region that ends with its scope. */
#ifndef WTIME_HPP
#define WTIME_HPP

#include <string>
#if __cplusplus >= 201703L
#include <string_view>
#endif

#include "wtime.h"

/* Without a variable's name, `wtime::region("step");` would end at once. This makes that a warning.
 */
#if defined(__has_cpp_attribute) && __cplusplus >= 201703L
#if __has_cpp_attribute(nodiscard) >= 201907L
#define WTIME_NEEDS_A_NAME [[nodiscard]]
#endif
#endif
#ifndef WTIME_NEEDS_A_NAME
#define WTIME_NEEDS_A_NAME
#endif

namespace wtime
{

/* Begins a region, and ends it when the scope is left, also by an exception:
 *
 *     wtime::region step("step");
 *
 * The name is copied. The object must be destroyed in the thread that made it. */
class region
{
  public:
    WTIME_NEEDS_A_NAME explicit region(const char *name) noexcept
    {
        wtime_region_open(name, &handle_);
    }

    WTIME_NEEDS_A_NAME explicit region(const std::string &name) noexcept : region(name.c_str())
    {
    }

#if __cplusplus >= 201703L
    WTIME_NEEDS_A_NAME explicit region(std::string_view name) : region(std::string(name))
    {
    }
#endif

    ~region()
    {
        wtime_region_close(handle_);
    }

    region(const region &) = delete;
    region &operator=(const region &) = delete;

  private:
    const wtime_region *handle_;
};

} // namespace wtime

#undef WTIME_NEEDS_A_NAME

#endif
