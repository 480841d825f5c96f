# Test hosts on this machine: a network namespace each, on a bridge that leads nowhere else, with
# a name and a clock of its own. They share one oscillator, so the true time is known.

# hosts_up COUNT: fails, with the reason in $hosts_why, without the privilege or the programs.
hosts_up() {
    hosts_name=wtime$$
    hosts_why="network and time namespaces need root, ip and unshare"
    unshare --net --uts --time --fork true 2>/dev/null && ip netns add $hosts_name 2>/dev/null ||
        return 1
    hosts_count=$1
    at_exit=hosts_down
    ip -n $hosts_name link add bridge type bridge
    hosts_address $hosts_name bridge 254
    for host in $(seq "$1"); do
        ip netns add $hosts_name-$host
        ip -n $hosts_name link add port$host type veth peer name cable netns $hosts_name-$host
        ip -n $hosts_name link set port$host master bridge up
        hosts_address $hosts_name-$host cable $host
    done
    $CC -O2 -shared -fPIC -D_GNU_SOURCE -I"$top_srcdir" -o faulty_host.so \
        "$top_srcdir/test/support/faulty_host.c"

    # Stands in for ssh. Host N's clock is (N - 1) * 100,000 s ahead. Host 1 plays the launcher's own,
    # and so it alone gets the user's WTIME_ALL_RANKS. The file host-setup may change a host.
    cat >agent <<END
#!/bin/sh
while case \$1 in -*) true ;; *) false ;; esac; do shift; done
host=\${1##*.}
shift
export TEST_HOST=\$host TEST_OFFSET_S=\$(((host - 1) * 100000)) TMPDIR=$scratch/tmp\$host
mkdir -p \$TMPDIR
test \$host = 1 || unset WTIME_ALL_RANKS
exec nsenter --net=/run/netns/$hosts_name-\$host unshare --mount --uts --time --monotonic \$TEST_OFFSET_S --fork \\
    sh -c "hostname host\$host; . $scratch/host-setup; \$*"
END
    : >host-setup
    chmod +x agent
}

hosts_address() {
    ip -n "$1" address add "10.213.0.$3/24" dev "$2"
    ip -n "$1" link set "$2" up
    ip -n "$1" link set lo up
}

hosts_down() {
    for namespace in $hosts_name $(seq -f "$hosts_name-%g" "$hosts_count"); do
        ip netns pids $namespace | xargs -r kill -KILL
        ip netns delete $namespace
    done 2>/dev/null
}

# on_hosts HOSTS RANKS [VARIABLE=VALUE...] COMMAND...: deals the ranks round the hosts. Open MPI
# talks TCP. MPICH 4.0 can hang in MPI_Finalize over TCP, so it keeps to shared memory.
# The variables are those of faulty_host.c.
on_hosts() {
    hosts_list=$(seq -s , -f "10.213.0.%g:$2" "$1")
    hosts_ranks=$2
    shift 2
    if is_open_mpi; then
        set -- env OMPI_MCA_btl=tcp,self OMPI_MCA_plm_rsh_agent="$scratch/agent" \
            OMPI_MCA_plm_rsh_no_tree_spawn=1 PRTE_MCA_plm_ssh_agent="$scratch/agent" \
            PRTE_MCA_plm_ssh_no_tree_spawn=1 OMPI_MCA_mpi_yield_when_idle=$((hosts_ranks > $(nproc))) \
            $MPIEXEC --host "$hosts_list" --map-by node --bind-to none -n "$hosts_ranks" \
            env LD_PRELOAD="$scratch/faulty_host.so" "$@"
    else
        set -- $MPIEXEC -launcher rsh \
            -launcher-exec "$scratch/agent" -iface bridge -hosts "$hosts_list" -ppn 1 -n "$hosts_ranks" \
            env LD_PRELOAD="$scratch/faulty_host.so" "$@"
    fi
    timeout -k 5 "${mpi_seconds:-120}" ip netns exec $hosts_name env $leaks_ignored "$@"
}
