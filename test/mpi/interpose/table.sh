#!/bin/sh
# The table of calls, against the header of each MPI that this build has a part for.
. "$srcdir/test/support/tap.sh"
need linux profile
here=$top_srcdir/mpi/interpose
awk -v tool=profile -v output=arities -f "$here/wrappers.awk" "$here/calls.table" | LC_ALL=C sort >ours

# The calls that never communicate.
local='^MPI_(T_|Type_|Group_|Info_|Op_|Status_|Errhandler_|Error_|Add_error|Remove_error|Attr_|Keyval_|Grequest_|Aint_|Abi_|Session_)'
local="$local|_(c2f|f2c|toint|fromint|errhandler|keyval|attr|name|info|rank|size|group|count)$"
local="$local|^MPI_(Get_[^a]|Get_address|Address|Pack|Unpack|File_get_|Cart_(get|coords|map|shift)|Cartdim_get|Dims_create)"
local="$local|^MPI_(Graph_(get|map|neighbors)|Graphdims_get|Dist_graph_neighbors|Topo_test|Comm_(compare|test_inter|get_parent))"
local="$local|^MPI_(Alloc_mem|Free_mem|Buffer_attach|Comm_attach_buffer|Win_(attach|detach|shared_query)|Reduce_local|Test_cancelled)"
local="$local|^MPI_(Initialized|Finalized|Query_thread|Is_thread_main|Wtick|Pcontrol|Open_port|Close_port|Register_datarep)"

for folder in "$libs"/wtime-mpi/*/; do
    use_part "$folder"
    name=$(basename "$folder")
    $MPICC -E -include mpi.h -x c /dev/null | grep -v '^#' | tr '\n\t' '  ' |
        grep -o -E '\bPMPI_[A-Z][a-z_0-9]+ *\([^()]*\)' | sed 's/^P//; s/ *(/(/' | sort -u >prototypes
    awk -F '[()]' '{ print $1, ($2 ~ /^ *void *$/ ? 0 : split($2, parts, ",")) }' prototypes | LC_ALL=C sort -u >theirs
    LC_ALL=C join ours theirs >both
    check "$name: each call has as many arguments as mpi.h gives it" \
        awk '$2 != $3 { print; wrong = 1 } END { exit wrong || NR < 150 }' both
    LC_ALL=C join -v 2 ours theirs | sed 's/ .*//; s/_c$//' | grep -v -E "$local" >out
    check "$name: the table lacks no communication call" test ! -s out
    # Each argument that a hook reads, as "CALL PLACE KIND", against its type in the header.
    awk -v tool=profile -v output=kinds -f "$here/wrappers.awk" "$here/calls.table" >kinds
    check "$name: each argument that is read has the type of its kind" awk '
        BEGIN { FS = "[(),]"; is["int"] = "^ *(const )?int [a-z_A-Z]* *$"; is["comm"] = "MPI_Comm [^*]*$"
            is["type"] = "MPI_Datatype [^*[]*$"; is["part_count"] = "MPI_Count [^*]*$"
            is["count"] = "(int|MPI_Count) [^*[]*$"; is["counts"] = "(int|MPI_Count) .*[*[]"
            is["handles"] = "MPI_(Datatype|Request|Comm|Win|File) *[a-z_]* *[*[]"; is["request"] = "MPI_Request [^*[]*$"
            is["results"] = "int *[a-z_]* *[*[]"; is["statuses"] = "MPI_Status *[a-z_]* *[*[]"
            is["window"] = "MPI_Win [^*]*$"; is["window_at"] = "MPI_Win *[*]"
            is["function"] = "(function|fn) *[*]"; is["file"] = "MPI_File [^*]*$"; is["file_at"] = "MPI_File *[*]" }
        FILENAME == "prototypes" { for (i = 2; i < NF; i++) type[$1 " " (i - 1)] = $i " "; next }
        { split($0, word, " "); key = word[1] " " word[2] }
        key in type { seen++; if (type[key] !~ is[word[3]]) { print $0 ":" type[key]; wrong = 1 } }
        END { exit wrong || seen < 300 }' prototypes kinds
done
finish
