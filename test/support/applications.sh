# Real programs, as Debian builds them: against Open MPI.

have_lammps() {
    command -v lmp >/dev/null 2>&1 && test -f /usr/share/lammps/examples/melt/in.melt
}

# lammps_input STEPS: writes in.melt.
lammps_input() {
    sed "s/^run.*/run $1/" /usr/share/lammps/examples/melt/in.melt >in.melt
}

# hpcc_input ORDER: writes hpccinf.txt, for two ranks. hpcc skips the text after each value.
hpcc_input() {
    printf '%s\n' title title 'HPL.out -' '8 -' '1 -' "$1 -" '1 -' '80 -' '0 -' '1 -' '1 -' '2 -' \
        '16.0 -' '1 -' '2 -' '1 -' '4 -' '1 -' '2 -' '1 -' '1 -' '1 -' '1 -' '1 -' '1 -' '2 -' \
        '64 -' '0 -' '0 -' '1 -' '8 -' separator '0 -' '1200 -' '0 -' '40 -' >hpccinf.txt
}

# lammps_slab STEPS: writes in.slab, whose atoms fill only the first 35% of a long box.
lammps_slab() {
    cat >in.slab <<END
units lj
processors * 1 1
lattice fcc 0.8
region whole block 0 40 0 7 0 7
create_box 1 whole
region filled block 0 14 INF INF INF INF
create_atoms 1 region filled
mass * 1
velocity all create 0.4 1
pair_style lj/cut 2.5
pair_coeff * * 1 1
fix motion all nve
thermo 50
run $1
END
}

# gromacs_slab STEPS: writes slab.tpr, a cube of water in the lower half of a tall box.
gromacs_slab() {
    printf '%s\n' '#include "amber99.ff/forcefield.itp"' '#include "amber99.ff/spce.itp"' \
        '[ system ]' slab '[ molecules ]' >slab.top
    printf '%s\n' "nsteps = $1" 'coulombtype = reaction-field' 'gen-vel = yes' >slab.mdp
    gmx_mpi -quiet solvate -cs spc216.gro -box 3 -p slab.top -o cube.gro &&
        gmx_mpi -quiet editconf -f cube.gro -box 3 3 10 -center 1.5 1.5 2.5 -o slab.gro &&
        gmx_mpi -quiet grompp -f slab.mdp -c slab.gro -p slab.top -maxwarn 3 -o slab.tpr
}

python=/usr/bin/python3
have_mpi4py() {
    is_open_mpi && $python -c 'import mpi4py' 2>/dev/null
}
