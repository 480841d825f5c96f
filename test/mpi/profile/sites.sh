#!/bin/sh
# Call sites are in the user's own code, wherever that is.
. "$srcdir/test/mpi/profile/profiled.sh"
compile_mpi -O2 -Wl,--build-id -o sites "$here/sites.c"
at() {
    line_of sites.c "$1"
}

profiled 2 ./sites wrapped
check "the calls of an inlined wrapper are told apart" holds p.json "[.sites[] | select(.name == \"MPI_Barrier\") | [.count, .stack]] | sort ==
    [[2, [\"inlined_wrapper at $(at inlined)\", \"wrapped at $(at one)\"]], [2, [\"inlined_wrapper at $(at inlined)\", \"wrapped at $(at other)\"]]]"
check "a real wrapper is one site, with its callers and their counts" holds p.json "
    ([.sites[] | select(.name == \"MPI_Allreduce\") | [.location, .count]] == [[\"$(at wrapper)\", 40]]) and
    ([.callers[] | select(.name == \"MPI_Allreduce\")] | map([.stack[1], .count]) == [[\"wrapped at $(at costly)\", 20], [\"wrapped at $(at cheap)\", 20]]
        and .[0].wait_s > 0.25)"
check "  the finding and the table of sites name the costly one" reports \
    "^rank 1 is slow.* in MPI_Allreduce at $(at wrapper) \(via wrapped at $(at costly)\)\..* between .*\(via wrapped at $(at cheap)\) and .*\(via wrapped at $(at costly)\)" \
    "^MPI_Allreduce +40 .* $(at wrapper) +wrapper +wrapped at $(at costly), wrapped at $(at cheap)$"

for name in first second third; do
    compile_mpi -shared -fPIC -DPLUGIN=$name -o $name.so "$here/sites.c"
done
profiled 2 ./sites plugins
check "plug-ins at one address, and one whose relative path no longer holds" holds p.json "
    [.sites[] | select(.name == \"MPI_Barrier\") | [.function, .location, .count]] | sort ==
    [[\"first\", \"$(at plugin)\", 4], [\"second\", \"$(at plugin)\", 2], [\"third\", \"$(at plugin)\", 2]]"

profiled 2 ./sites sizes
check "the usual size is a size that was sent" reports "^MPI_Bcast .* 1000 B " "^MPI_Startall .* 64 KiB +1 KiB "

mkdir copy0 copy1
cp sites copy0 && cp sites copy1 && touch -d yesterday copy0/sites
run mpi 2 $by_rank "$wtime" profile -o p.json copy0/sites vanishing -- "$wtime" profile -o p.json copy1/sites vanishing
is_one_site() {
    holds p.json "[.sites[] | select(.name == \"MPI_Allreduce\") | [.location, .function, .count]] == [[\"$(at wrapper)\", \"wrapper\", 2]]"
}
check "copies of a program are one site, also if one of them is gone" is_one_site

# agrees_with_addr2line PROGRAM: it finds a line for the wrapper, and so does the profile.
agrees_with_addr2line() {
    profiled 2 "./$1" vanishing && addr2line -e "$1" "$address" | grep -q sites.c: && is_one_site
}
if have objcopy && have addr2line; then
    address=$(nm sites | sed -n 's/ t wrapper$//p')
    mkdir .debug
    objcopy --only-keep-debug --compress-debug-sections sites .debug/apart.debug
    objcopy --strip-all --add-gnu-debuglink=.debug/apart.debug sites apart
    check "lines that have been moved to a file of their own" agrees_with_addr2line apart
    for flags in -Wl,--build-id=none -no-pie -gdwarf-4 -gsplit-dwarf; do
        compile_mpi -O2 $flags -o other "$here/sites.c"
        address=$(nm other | sed -n 's/ t wrapper$//p')
        check "  a program built with $flags" agrees_with_addr2line other
    done
else
    skip "lines in other files" "binutils is not installed"
fi
finish
