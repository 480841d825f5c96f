#!/bin/sh
# wtime meets the program as it is: its own MPI, libraries, names and scripts.
. "$srcdir/test/mpi/job/stepped.sh"
here=$top_srcdir/test/mpi/front
compile_mpi -o steps "$steps"
library=$(ldd steps | awk '/libmpi/ { print $3; exit }')

mkdir own
cp "$library" own
compile_mpi -shared -fPIC -o libobjects.so "$here/objects.c" -Wl,--enable-new-dtags,-rpath,"$scratch/own"
echo 'void work(void); int main(void) { work(); }' >main.c
$CC -o indirect main.c -L. -lobjects -Wl,-rpath,"$scratch"
$CC -o loader "$top_srcdir/test/mpi/profile/loader.c" $LIBS
for program in ./indirect "./loader ./libobjects.so"; do
    run mpi 1 $program
    sort out >plain
    launch mpi 1 $profile $program
    check "$program: the MPI that its library names is the one profiled" \
        eval 'holds p.json .complete && test "$(grep "/${library##*/}" out)" = "$(grep "/${library##*/}" plain)"'
    # The compiler's runtime unwinds stacks.
    sort out | comm -13 plain - | grep -v -e "^$libs/" -e libgcc_s >extra
    check "  and the rank loads nothing else but wtime's own libraries" eval '! grep . extra && grep -q profile.so out'
done

# Jansson has some of json-c's names.
cat >clash.c <<'END'
#include <stdlib.h>
void json_object_get(void) { abort(); }
void json_object_new_object(void) { abort(); }
END
compile_mpi -rdynamic -o clash "$steps" clash.c
launch mpi 2 $profile ./clash
check "a program that has json-c's names for its own" is_whole 2

cat >names.c <<'END'
double mpi_start;
int mpi_barrier(double a) { return (int)(mpi_start = a); }
int count(void) { return mpi_barrier(7.5); }
END
echo 'int count(void); int main(void) { return count(); }' >counter.c
$CC -shared -fPIC -o libnames.so names.c
$CC -o counter counter.c -L. -lnames -Wl,-rpath,"$scratch"
run $profile ./counter
check "a library's own mpi_barrier and mpi_start stay its own" test $status -eq 7

$CC -shared -fPIC -o libserial.so -x c - <<'END'
void mpi_barrier_(int *comm, int *status) { *status = *comm; }
END
echo 'void mpi_barrier_(int *, int *); int main(void) { int comm = 5, status; mpi_barrier_(&comm, &status); return status; }' >serial.c
$CC -o serial serial.c -L. -lserial -Wl,-rpath,"$scratch"
check "so does a serial stand-in for MPI" refuses 5 "made no MPI call" $profile ./serial

compile_mpi -shared -fPIC -o libowner.so -x c - <<'END'
#include <mpi.h>
#include <stdio.h>
static __attribute__((constructor)) void begin(void) { puts("begin"); MPI_Init(0, 0); }
static __attribute__((destructor)) void end(void) { MPI_Barrier(MPI_COMM_WORLD); MPI_Finalize(); puts("end"); }
void work(void) {}
END
$CC -o owned main.c -L. -lowner -Wl,-rpath,"$scratch"
for program in ./owned "./loader ./libowner.so"; do
    rm -f p.*json
    check "$program: a library that starts and ends MPI as it is loaded and unloaded does each once" eval '
        prints "begin
end" mpi 1 $profile $program && holds p.json "any(.calls[]; .name == \"MPI_Barrier\")"'
done

cat >asker.c <<'END'
#include <mpi.h>
#include <stdio.h>
void mpi_send_fts_(void);
#pragma weak mpi_send_fts_
#pragma weak MPI_Barrier
void work(void) {
    MPI_Init(0, 0);
    printf("%d %d\n", mpi_send_fts_ != 0, MPI_Barrier != 0);
    MPI_Finalize();
}
END
compile_mpi -shared -fPIC -Wl,-z,now -o libasker.so asker.c
check "a plug-in that asks whether the MPI has a call is told the truth" prints "0 1" mpi 1 $profile ./loader ./libasker.so
echo 'int MPI_Init(void) __attribute__((weak)); int main(void) { return MPI_Init ? MPI_Init() : 6; }' >asker.c
$CC -o asker asker.c
check "so is a program that asks whether there is an MPI" refuses 6 "made no MPI call" $profile ./asker

mkdir elsewhere
launch mpi 2 $profile sh -c 'cd elsewhere && exec ../steps'
check "a script that changes folder: the file is where it was typed" is_whole 2
compile_mpi -shared -fPIC -o tool.so "$top_srcdir/test/mpi/profile/second_tool.c"
for script in 'export LD_PRELOAD=./tool.so; exec ./steps' 'env LD_PRELOAD=./tool.so ./steps; exit'; do
    launch mpi 2 $profile sh -c "$script"
    check "$script: a profile, and the script's own preload too" eval 'is_whole 2 && grep -q "^tool:" out'
done

$CC -o by_system -x c - <<'END'
#include <stdlib.h>
int main(void) { return setenv("LD_PRELOAD", "./tool.so", 1) || system("./steps"); }
END
launch mpi 2 $profile ./by_system
check "  and so through system()" eval 'is_whole 2 && grep -q "^tool:" out'
launch mpi 2 $profile sh -c './steps; exec true'
check "a script that goes on to another program is not said to have made no MPI call" is_whole 2
check "a cleared environment is the true reason" refuses 0 "cleared environment" $profile env -i true

printf '#!/bin/sh\ntest "$LD_PRELOAD" = libm.so.6 || LD_PRELOAD=libm.so.6 exec "$0"\nexit 3\n' >insists
chmod +x insists
check "a script that starts itself until it has its own LD_PRELOAD gets it" refuses 3 "insists on" timeout 60 $profile ./insists

$CC -o by_handle "$here/by_handle.c" $LIBS
for tool in run "profile -o p.json"; do
    check "$tool: functions from the MPI's handle get the true reason" \
        refuses 0 "straight from .*${library##*/}" mpi 2 "$wtime" $tool ./by_handle "$library"
done

$CC -o static_mpi "$top_srcdir/test/mpi/wtime/client.c" "$top_srcdir/test/mpi/wtime/mock_mpi.c"
for tool in run "profile -o p.json"; do
    check "$tool: so does a static MPI" refuses 0 "static_mpi has its MPI linked in statically" "$wtime" $tool ./static_mpi
done
set -- /usr/lib/*/libmpich.a
if test -f "$1" && have mpicc.mpich; then
    run mpicc.mpich -s -I"$top_srcdir" -o stripped "$steps" "$1" -lucp -lucs -lhwloc -lm -pthread
    check "  also a real one, stripped" refuses 0 "linked in statically" "$wtime" run ./stripped
else
    skip "  also a real one, stripped" "there is no static MPICH"
fi

cat >forwarder.c <<'END'
#include <dlfcn.h>
double MPI_Wtime(void) { return ((double (*)(void))dlsym(RTLD_NEXT, "MPI_Wtime"))() + 1e6; }
END
compile_mpi -shared -fPIC -o forwarder.so forwarder.c
check "and a tool that forwards the timer by RTLD_NEXT" refuses 0 "forwarder.so answered MPI_Wtime with another clock" \
    mpi 2 env LD_PRELOAD=./forwarder.so "$wtime" run ./steps
compile_mpi -shared -fPIC -o proper.so "$top_srcdir/test/mpi/wtime/tool.c"
check "  but not one that calls PMPI_Wtime" eval 'run mpi 2 env LD_PRELOAD=./proper.so "$wtime" run ./steps && ! grep . err'

cat >claims.c <<'END'
#include <mpi.h>
#include <stdio.h>
#ifdef CLAIM
int MPI_Comm_get_attr(MPI_Comm comm, int key, void *value, int *found) {
    static int yes = 1;
    if (key != MPI_WTIME_IS_GLOBAL) return PMPI_Comm_get_attr(comm, key, value, found);
    *(int **)value = &yes;
    return *found = 1, MPI_SUCCESS;
}
#else
int main(void) {
    int *is_global, *most, found;
    MPI_Init(0, 0);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_WTIME_IS_GLOBAL, &is_global, &found);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &most, &found);
    printf("%d %d\n", *is_global, *most > 32000);
    return MPI_Finalize();
}
#endif
END
compile_mpi -shared -fPIC -DCLAIM -o claim.so claims.c
compile_mpi -o asks claims.c
claiming="mpi 1 env LD_PRELOAD=./claim.so"
check "an MPI says that its own timer is global" prints "1 1" $claiming ./asks
check "  which under wtime run is not the timer in use" prints "0 1" $claiming "$wtime" run ./asks
check "  nor under the profiler" prints "0 1" $claiming $profile ./asks
finish
