# Starting MPI jobs on this machine alone, for the tests and the benchmarks.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_osc=^ucx
export OMPI_MCA_odls_base_sigkill_timeout=0
export UCX_TLS=self,sm UCX_LOG_LEVEL=error
# Plug-ins look for GPUs and displays, and slow every start.
export HWLOC_PLUGINS_PATH=/dev/null

# The compiler that a wrapper names may be too old for the tests' programs, or not installed.
export MPICH_CC="${CC:-cc}" OMPI_CC="${CC:-cc}"

# An MPI's own leaks would drown ours; and the tests preload libraries ahead of the sanitizer.
leaks_ignored=ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0

# installed_mpis: Debian's names for the MPIs that are here.
installed_mpis() {
    for name in openmpi mpich; do
        if command -v mpicc.$name >/dev/null 2>&1; then echo $name; fi
    done
}

# use_mpi NAME: in place of the configured MPI.
use_mpi() {
    MPICC=mpicc.$1 MPIFC=mpifort.$1 MPIEXEC=mpiexec.$1
}

# use_part FOLDER: the MPI that this part was built for.
use_part() {
    MPICC=$(readlink "$1/mpicc") MPIEXEC=$(readlink "$1/mpiexec")
}

# Some wrappers leave it to the user to say where their library is.
mpi_run_path() {
    $MPICC -show | tr ' ' '\n' | sed -n 's/^-L/-Wl,-rpath,/p'
}

# mpi RANKS COMMAND...: a hang ends as a failure.
mpi() {
    timeout -k 5 "${mpi_seconds:-120}" env $leaks_ignored ${mpi_prefix:-} $MPIEXEC -n "$@"
}

is_open_mpi() {
    $MPIEXEC --version 2>&1 | grep -q -e 'Open MPI' -e OpenRTE
}
