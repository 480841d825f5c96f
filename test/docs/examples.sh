#!/bin/sh
# Runs every `sh` block of the manual, and the examples of the man page and of --help, against an
# installation. The `console` blocks, which build wtime itself, are run by .ci/run.
. "$srcdir/test/support/tap.sh"
. "$top_srcdir/test/support/install.sh"
need linux profile command pkg-config jq "$MPIFC" c++
install_in stage
export $leaks_ignored
cp "$top_srcdir"/docs/examples/* .
chmod u+w ./*
ln -s "$top_srcdir/docs" .
export PYTHONDONTWRITEBYTECODE=1

mkdir bin
for pair in mpicc:$MPICC mpifort:$MPIFC mpirun:$MPIEXEC; do
    printf '#!/bin/sh\nexec %s "$@"\n' "$(command -v "${pair#*:}")" >bin/${pair%%:*}
done
chmod +x bin/*
PATH=$scratch/bin:$prefix/bin:$PATH
mpicc -o app allreduce.c
: >input.dat
cp "$top_srcdir/test/samples/bench.json" before.json
for name in after main-1 branch-1; do cp before.json $name.json; done

# run_blocks LABEL: runs block.1, block.2 and so on, and removes them.
run_blocks() {
    number=1
    while test -f block.$number; do
        title="$1: $(sed 's/^ *//; q' block.$number | cut -c 1-70)"
        # Comparing takes as long as its launches do.
        sed -i 's/wtime compare /&--launches 2 /' block.$number
        if grep -q -e --mca block.$number && ! is_open_mpi; then
            skip "$title" "it is for Open MPI"
        elif grep -q pythondir block.$number && ! { test "$has_python" = yes && have python3; }; then
            skip "$title" "it needs the Python package"
        else
            check "$title" run env MAKEFLAGS= timeout 120 sh -e block.$number
        fi
        rm block.$number
        number=$((number + 1))
    done
}

for page in "$top_srcdir/README" "$top_srcdir"/docs/*.md; do
    awk '/^```/ { if (inside) close(file); inside = $0 == "```sh"; if (inside) file = "block." ++blocks; next }
        inside { print >file }' "$page"
    run_blocks "${page##*/}"
    grep -o '](\([^)]*\))' "$page" | sed "s|^](|$page |; s|)\$||" >>links
    awk '/^```/ { inside = $0 ~ /```(c|cpp|fortran|python|cmake)$/; next } inside && NF { sub(/^ +/, ""); print }' "$page" >>quoted
done
cat "$top_srcdir"/docs/examples/* | sed 's/^ *//' >lines

# The anchor of a heading is its words in lower case, joined by hyphens.
links_lead_somewhere() {
    while read -r page link; do
        case $link in '#'*) file=$page ;; *) file=${page%/*}/${link%#*} ;; esac
        case $link in
        *'#'*) sed -n 's/^##* //p' "$file" | tr 'A-Z ' 'a-z-' | tr -d -c 'a-z0-9_\n-' | grep -q -x "${link#*#}" ;;
        *) test -e "$file" ;;
        esac || { echo "$page: $link" && return 1; }
    done <links
}
check "every link in the manual leads somewhere" eval 'test -s links && links_lead_somewhere'
check "every line of code in the manual is from one of the examples" \
    eval 'test -s quoted && ! grep -v -x -F -f lines quoted'

awk '/^\.EE/ { inside = 0 } inside { gsub(/\\-/, "-"); gsub(/\\\(aq/, "\047"); gsub(/\\e/, "\\"); print >file }
    /^\.EX/ { inside = 1; file = "block." ++blocks }' "$top_srcdir/docs/man/wtime.1"
run_blocks "wtime.1"
for name in $(wtime --help | awk '/^  [a-z]/ { print $1 }'); do
    wtime $name --help | sed '1,/^Example/d' >block.1
    run_blocks "$name --help"
done
finish
