/* Symbols as compilers write them, and the names that their authors know. */
#include "tools/site/names.h"

#include <stdlib.h>
#include <string.h>

#include "opal/base/compiler.h"
#include "test/support/tap.h"

struct example {
    const char *given;
    const char *wanted;
};

static void check_all(char *(*convert)(const char *), const struct example *examples, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *name = convert(examples[i].given);
        tap_check(strcmp(name, examples[i].wanted) == 0, "%s is \"%s\"", examples[i].wanted, name);
        free(name);
    }
}

int main(void)
{
    static const struct example symbols[] = {
        {"solve", "solve"},
        {"solve.constprop.0.cold", "solve"},
        {"main._omp_fn.3", "main"},
        {"__libc_start_main@@GLIBC_2.34", "__libc_start_main"},
        {"dgemm_", "dgemm"},
        {"__heat_model_MOD_update_halo", "heat_model::update_halo"},
        {"heat_model_mp_update_halo_", "heat_model::update_halo"},
        {"_QMheat_modelPupdate_halo", "heat_model::update_halo"},
        {"_QPupdate", "update"},
        {"MAIN__", "MAIN"},
        {"_Znothing", "_Znothing"},
        {"", ""}};
    static const struct example names[] = {
        {"LAMMPS_NS::PairLJCut::compute(int, int)", "LAMMPS_NS::PairLJCut::compute"},
        {"void Pair::eval<1, 0>(int) const &", "Pair::eval<1, 0>"},
        {"(anonymous namespace)::Grid::name[abi:cxx11]() const", "Grid::name"},
        {"main::{lambda(int)#1}::operator()(int) const", "main::{lambda#1}::operator()"},
        {"bool operator< <int>(A<int> const&, A<int> const&)", "operator< <int>"},
        {"Log::operator<<(char const*)", "Log::operator<<"},
        {"Box::operator bool() const", "Box::operator bool"},
        {"std::enable_if<((3)>(2)), std::vector<int, std::allocator<int> > >::type "
         "fem::Assembler<std::map<long, std::vector<double, std::allocator<double> > >, 3>::"
         "assemble<fem::Poisson>(fem::Poisson&)",
         "fem::Assembler<...>::assemble<...>"},
        {"a_very_long_outer_namespace_of_a_framework::another_very_long_namespace_inside_it::"
         "implementation_details::Solver::run()",
         "...::another_very_long_namespace_inside_it::implementation_details::Solver::run"},
        {"broken<(", "broken<("}};
    check_all(site_readable_name, symbols, OPAL_COUNT_OF(symbols));
    check_all(site_short_name, names, OPAL_COUNT_OF(names));
    return tap_done();
}
