# A real Slurm of two nodes, on two test hosts. It comes after hosts.sh, and ends with the hosts.

# slurm_up: fails, with the reason in $slurm_why, if it cannot be had here.
slurm_up() {
    slurm_why="slurm-wlm is not installed"
    have slurmctld && have slurmd && have srun || return 1
    hosts_up 2 || { slurm_why=$hosts_why && return 1; }
    mkdir -p slurm/state slurm/host1 slurm/host2
    printf '%s\n' "127.0.0.1 localhost" "10.213.0.254 head $(uname -n)" \
        "10.213.0.1 host1" "10.213.0.2 host2" >slurm/hosts
    cat >slurm/slurm.conf <<END
ClusterName=test
SlurmctldHost=$(uname -n | cut -d . -f 1)(10.213.0.254)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/linear
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=5
MailProg=/bin/true
StateSaveLocation=$scratch/slurm/state
SlurmdSpoolDir=$scratch/slurm/%n
TmpFS=$scratch/slurm/%n
SlurmctldPidFile=$scratch/slurm/control.pid
SlurmdPidFile=$scratch/slurm/%n.pid
NodeName=host1 NodeAddr=10.213.0.1 CPUs=4
NodeName=host2 NodeAddr=10.213.0.2 CPUs=4
PartitionName=all Nodes=host1,host2 Default=YES
END
    export SLURM_CONF=$scratch/slurm/slurm.conf
    # By default, Open MPI 4.1 crashes in MPI_Init now and then, also without wtime (docs/slurm.md).
    export SLURM_PMIX_FENCE=tree
    echo "mount --bind $scratch/slurm/hosts /etc/hosts" >host-setup
    mpi_seconds=1000 on_head slurmctld -D >slurm/control.log 2>&1 </dev/null &
    for host in 1 2; do
        ./agent 10.213.0.$host exec slurmd -D -N host$host >slurm/host$host.log 2>&1 </dev/null &
    done
}

slurm_is_ready() {
    for _ in $(seq 150); do
        test "$(on_head sinfo -h -t idle -o %D)" != 2 || return 0
        sleep 0.1
    done
    tail slurm/*.log
    return 1
}

# on_head COMMAND...: on the login node. Each `ip netns exec` has mounts of its own.
on_head() {
    timeout -k 5 "${mpi_seconds:-120}" ip netns exec $hosts_name \
        env OMPI_MCA_btl=tcp,self OMPI_MCA_mpi_yield_when_idle=1 $leaks_ignored \
        sh -c 'mount --bind "$0" /etc/hosts && exec "$@"' "$scratch/slurm/hosts" "$@"
}
