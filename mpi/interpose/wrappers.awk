# Writes the wrappers of a tool: each call of the table, under its C name and its Fortran names.
#
#   awk -v tool=profile -f wrappers.awk calls.table preprocessed-mpi.h
#
# The signatures are mpi.h's own, so calls that this MPI lacks are left out. mpi/TOOL/hooks.h
# supplies what the wrappers call. tool=global takes only the blocking collectives.

function trim(text) {
    gsub(/^[ \t]+|[ \t]+$/, "", text)
    return text
}

FNR == NR {
    sub(/#.*/, "")
    if (NF > 0) table[++rows] = $0
    next
}

!/^#/ {
    pending = pending " " $0
    while ((end = index(pending, ";")) > 0) {
        remember_prototype(substr(pending, 1, end - 1))
        pending = substr(pending, end + 1)
    }
}

function remember_prototype(text,    name) {
    if (!match(text, /PMPI_[A-Za-z0-9_]+[ \t]*\([^()]*\)/)) return
    text = substr(text, RSTART + 1, RLENGTH - 2)
    name = text
    sub(/[ \t]*\(.*/, "", name)
    sub(/^[^(]*\(/, "", text)
    gsub(/[ \t]+/, " ", text)
    prototype[name] = trim(text)
}

# Sets arity, and each parameter's declaration, base type and whether it points to that type.
function parse_parameters(name,    i, text, brackets) {
    arity = prototype[name] == "void" ? 0 : split(prototype[name], declaration, ",")
    for (i = 1; i <= arity; i++) {
        text = trim(declaration[i])
        brackets = match(text, / ?\[.*/) ? substr(text, RSTART) : ""
        text = substr(text, 1, length(text) - length(brackets))
        if (text !~ /^(const )?[A-Za-z0-9_]+$/) sub(/[A-Za-z0-9_]+$/, "", text) # unless it has no name
        declaration[i] = text (text ~ /[* ]$/ ? "a" : " a") i brackets
        is_pointer[i] = brackets != "" || text ~ /\*/
        gsub(/const|[* ]/, "", text)
        base[i] = text
    }
}

function c_value(i) {
    return is_pointer[i] ? "(struct interpose_array){a" i ", sizeof *a" i ", false}" : "a" i
}

# Fortran passes everything by reference, and its handles are integers.
function fortran_value(i,    type) {
    type = base[i] == "MPI_Count" ? base[i] : "MPI_Fint"
    if (is_pointer[i]) return "(struct interpose_array){a" i ", sizeof(" type "), true}"
    if (base[i] == "MPI_Comm") return "PMPI_Comm_f2c(*(MPI_Fint *)a" i ")"
    if (base[i] == "MPI_Datatype") return "PMPI_Type_f2c(*(MPI_Fint *)a" i ")"
    return "*(" type " *)a" i
}

function hook(prefix, text, in_fortran,    result, i) {
    sub(/\(/, "(\\&call, ", text)
    sub(/, \)/, ")", text)
    result = prefix
    while (match(text, /\$[0-9]+/)) {
        i = substr(text, RSTART + 1, RLENGTH - 1) + 0
        result = result substr(text, 1, RSTART - 1) (in_fortran ? fortran_value(i) : c_value(i))
        text = substr(text, RSTART + RLENGTH)
    }
    return result text ";"
}

function write_body(name, moves, depends, in_fortran, forward) {
    # As a cleanup, so that it also runs when a C++ error handler throws.
    print "    struct tool_call call __attribute__((cleanup(tool_leave))) ="
    print "        tool_enter(\"" recorded_name(name) "\", __builtin_return_address(0));"
    if (name == "MPI_Abort") print "    tool_abort();"
    if (moves ~ /^start/) print "    " hook("traffic_before_", moves, in_fortran)
    print "    " forward
    print "    tool_stop(&call);"
    if (tool == "profile" && (moves != "" || name ~ /_init(_c)?$/)) {
        print "    if (" (in_fortran ? "*status" : "status") " == MPI_SUCCESS) {"
        if (moves != "") print "        " hook("traffic_", moves, in_fortran)
        if (name ~ /_init(_c)?$/) print "        " hook("traffic_", "keep($" arity ")", in_fortran)
        print "    }"
    }
    if (depends != "") print "    " hook("tool_depends_on_", depends, in_fortran)
}

# For a call from inside another. An error handler's MPI_Abort is one, and still ends the job.
function write_bypass(name, forward) {
    print "    if (interpose_is_busy) {"
    if (name == "MPI_Abort") print "        tool_abort();"
    print "        " forward "\n    }"
}

# A large-count call is the same call to those who read a profile.
function recorded_name(name) {
    sub(/_c$/, "", name)
    return name
}

# Calls that can take well under a microsecond get the hooks inlined.
function speed(name) {
    return name ~ /^MPI_(I?[Ss]end|I?[Rr]ecv|Iprobe|Test|Wait|Allreduce|Bcast|Barrier)(any|all|some)?$/ \
        ? "__attribute__((flatten)) " : ""
}

function write_c(name, moves, depends,    i, parameters, arguments) {
    for (i = 1; i <= arity; i++) {
        parameters = parameters (i > 1 ? ", " : "") declaration[i]
        arguments = arguments (i > 1 ? ", " : "") "a" i
    }
    print "\n" speed(name) "OPAL_EXPORT int " name "(" (arity > 0 ? parameters : "void") ")\n{"
    print "    INTERPOSE_FIND_NEXT(" name ");"
    write_bypass(name, "return next(" arguments ");")
    write_body(name, moves, depends, 0, "const int status = next(" arguments ");")
    print "    return status;\n}"
}

# After the arguments come the status, which mpi_f08 may leave out, and each string's length.
function write_fortran(symbol, name, moves, depends,    i, parameters, arguments) {
    for (i = 1; i <= arity; i++) {
        parameters = parameters "void *a" i ", "
        arguments = arguments "a" i ", "
    }
    parameters = parameters "MPI_Fint *status"
    arguments = arguments "status"
    for (i = 1; i <= arity; i++) {
        if (base[i] == "char") {
            parameters = parameters ", size_t length" i
            arguments = arguments ", length" i
        }
    }
    print "\n" speed(name) "INTERPOSE_FORTRAN(void, " symbol ", (" parameters "))\n{"
    print "    INTERPOSE_FIND_NEXT(" symbol ");"
    write_bypass(name, "next(" arguments ");\n        return;")
    print "    MPI_Fint own_status = MPI_SUCCESS;"
    print "    status = status != NULL ? status : &own_status;"
    write_body(name, moves, depends, 1, "next(" arguments ");")
    print "}"
}

function write_call(name, moves, depends,    stem, has_buffer) {
    if (!(name in prototype) || name in written) return
    written[name] = 1
    parse_parameters(name)
    write_c(name, moves, depends)
    if (depends != "") collectives = collectives "\"" name "\", "
    stem = tolower(recorded_name(name))
    has_buffer = prototype[name] ~ /void ?\*/
    if (name ~ /_c$/) {
        write_fortran(stem "_f08_large_", name, moves, depends)
        if (has_buffer) write_fortran(stem "_f08ts_large_", name, moves, depends)
    } else {
        write_fortran(stem "_", name, moves, depends)
        write_fortran(stem "_f08_", name, moves, depends)
        if (name ~ /^MPI_Win_allocate/) write_fortran(stem "_cptr_", name, moves, depends)
        if (has_buffer) write_fortran(stem "_f08ts_", name, moves, depends)
    }
}

function write_both_sizes(name, moves, depends) {
    if (tool == "global" && depends == "") return
    write_call("MPI_" name, moves, depends)
    write_call("MPI_" name "_c", moves, depends)
}

END {
    print "/* Made by wrappers.awk from calls.table. */"
    print "#include \"mpi/" tool "/hooks.h\""
    if (tool == "profile") print "#include \"mpi/interpose/traffic.h\""
    for (row = 1; row <= rows; row++) {
        split(table[row], column, "|")
        count = split(column[1], names, " ")
        for (n = 1; n <= count; n++) {
            write_both_sizes(names[n], trim(column[2]), trim(column[3]))
            write_both_sizes("I" tolower(names[n]), trim(column[2]), "")
            write_both_sizes(names[n] "_init", trim(column[2]), "")
        }
    }
    if (collectives == "") {
        print "wrappers.awk: found no prototypes in mpi.h" > "/dev/stderr"
        exit 1
    }
    print "\nconst char *const interpose_collectives[] = {" collectives "NULL};"
}
