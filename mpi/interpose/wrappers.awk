# Writes C from calls.table:
#
#   awk -v tool=profile|global|run -v output=entries|wrappers|arities|kinds -f wrappers.awk calls.table
#
# The entries go into the tool's front, and the wrappers into its part for each MPI. The arities and
# kinds are for a test that holds the table against mpi.h. What a wrapper does is in wrapper.h.

/^#/ || NF == 0 { next }

$1 == "kind" {
    for (i = 3; i <= NF; i++) kind[$i] = $2
    next
}

/^ / {
    hook_name = $1
    sub(/^ *[a-z]+ +/, "")
    hooks[rows, hook_name] = $0
    next
}

{
    split($0, piece, /[()]/)
    names[++rows] = piece[1]
    arguments[rows] = " " piece[2] " "
    flags[rows] = piece[3] " "
}

function has(flag) {
    return index(flags[row], " " flag " ") > 0
}

function has_kind(list, wanted,    count, words, i, found) {
    count = split(list, words, " ")
    for (i = 1; i <= count; i++) found += kind[words[i]] == wanted
    return found + 0
}

# Hooks as C statements: the event comes first, and each argument goes through its kind's function.
# A hook that names an argument which this form of the call lacks is left out.
function statements(text, list,    result, count, calls, i, word, made, rest) {
    count = split(text, calls, /; */)
    for (i = 1; i <= count; i++) {
        match(calls[i], /\(/)
        made = substr(calls[i], 1, RSTART) "event"
        rest = substr(calls[i], RSTART + 1)
        if (rest != ")") made = made ", "
        while (made != "" && match(rest, /[a-z_]+/)) {
            word = substr(rest, RSTART, RLENGTH)
            made = index(list, " " word " ") ? made substr(rest, 1, RSTART - 1) "argument_" kind[word] "(binding, " word ")" : ""
            rest = substr(rest, RSTART + RLENGTH)
        }
        if (made != "") result = result made rest "; "
    }
    return result
}

# Sets `passed` and `declared`, the arguments as one language has them, and `all`, as the body has.
function list_arguments(list, in_fortran,    count, words, i, is_there) {
    passed = declared = all = ""
    count = split(list, words, " ")
    for (i = 1; i <= count; i++) {
        if (words[i] == "...") words[i] = "extra" i
        is_there = !(in_fortran && kind[words[i]] == "c_only")
        all = all ", " (is_there ? words[i] : 0)
        if (is_there) passed = passed ", " words[i]
        if (is_there) declared = declared ", argument_word " words[i]
    }
}

function write_body(name, list, form, before, after,    lengths, c_passed) {
    list_arguments(list, 0)
    c_passed = passed == "" ? "0" : substr(passed, 3)
    printf "\nINTERPOSE_%s_BODY(%s, \"MPI_%s\", %s, EVENT_%s, %d, %d,\n", has("uncounted") ? "UNCOUNTED" : "COUNTED",
        name, name, is_quick(name) ? "quick" : "usual", form, has("fatal"), has("callbacks")
    printf "    (INTERPOSE_PARAMETERS%s), (INTERPOSE_ARGUMENTS%s),\n", declared, passed
    list_arguments(list, 1)
    lengths = has_kind(list, "text") ? ", tail.lengths[0], tail.lengths[1]" : ""
    printf "    (%s), (%s),\n", c_passed, substr(passed ", (argument_word)tail.status" lengths, 3)
    printf "    (%s),\n    (%s))\n", before, after
}

function write_entry(symbol, in_fortran) {
    printf "FRONT_%s_ENTRY(%d, %s)\n", in_fortran ? "FORTRAN" : "C", entries++, symbol
    listed = listed "    \"" symbol "\",\n"
}

function is_quick(name) {
    return name ~ /^(I?[Ss]end|I?[Rr]ecv|Iprobe|Test|Wait|Allreduce|Bcast|Barrier|Sendrecv|Put|Get)(any|all|some)?$/
}

# Under its usual names, a quick call has its whole body inlined.
function body_for(symbol, id) {
    return (is_quick(id) && symbol !~ /_(fts_|c_f08_|c_f08ts_|large_|c)$/ ? "inlined_" : "shared_") id
}

function write_symbol(symbol, id, list, binding,    in_fortran, form) {
    in_fortran = binding ~ /FORTRAN/
    if (output == "entries") return write_entry(symbol, in_fortran)
    if (output != "wrappers" || has("timer") || has("attribute")) return
    list_arguments(list, in_fortran)
    form = !in_fortran ? "C" : has_kind(list, "text") ? "FORTRAN_TEXT" : "FORTRAN"
    printf "INTERPOSE_%s_WRAPPER(%s, %s, BINDING_%s, (%s), (%s))\n", form, symbol, body_for(symbol, id), binding,
        in_fortran ? substr(declared ", INTERPOSE_" form "_TAIL", 3) : declared == "" ? "void" : substr(declared, 3), all
    listed = listed "    FRONT_WRAPPER(" symbol "),\n"
}

function write_fortran(stem, suffixes, id, list, binding,    count, words, i) {
    count = split(suffixes, words, " ")
    for (i = 1; i <= count; i++) write_symbol(stem words[i], id, list, binding)
}

function describe(symbol, list,    count, words, i) {
    count = split(list, words, " ")
    if (output == "arities" && list !~ /\.\.\./) print symbol, count
    for (i = 1; i <= count && output == "kinds"; i++) {
        if (kind[words[i]] !~ /^(buffer|text|c_only)?$/) print symbol, i, kind[words[i]]
    }
}

# --global needs only the calls that may have waited, since ranks leave those at the same time.
function write_call(name, list, form,    stem, has_buffer, before, after) {
    if (tool == "run" && !has("attribute")) return
    if (tool == "global" && !has("attribute") && !has("global") &&
        (form != "BLOCKING" || (hooks[row, "with"] == "" && hooks[row, "before"] !~ /completing/))) return
    if (output == "arities" || output == "kinds") {
        describe("MPI_" name, list)
        if (has("large")) describe("MPI_" name "_c", list)
    }
    before = statements(hooks[row, "before"], list) statements(hooks[row, "with"], list)
    after = statements(hooks[row, "after"], list)
    if (tool != "global") after = after statements(hooks[row, "bytes"], list)
    if (form != "BLOCKING") after = after statements("making_request(request)", list)
    if (output == "wrappers" && !has("timer") && !has("attribute")) write_body(name, list, form, before, after)

    stem = "mpi_" tolower(name)
    has_buffer = has_kind(list, "buffer")
    if (!has("timer")) write_symbol("MPI_" name, name, list, "C")
    write_fortran(stem, "_ _f08_" (has_buffer ? " _f08ts_ _fts_" : "") (has("pointer") ? " _cptr_" : ""), name, list, "FORTRAN")
    if (!has("large")) return
    write_symbol("MPI_" name "_c", name, list, "C_LARGE")
    # The standard's names, and MPICH's.
    write_fortran(stem, "_c_f08_ _f08_large_" (has_buffer ? " _c_f08ts_ _f08ts_large_" : ""), name, list, "FORTRAN_LARGE")
}

function write_row(    count, words, i, rest) {
    count = split(names[row], words, " ")
    rest = arguments[row]
    sub(/ status $/, " ", rest)
    for (i = 1; i <= count; i++) {
        write_call(words[i], arguments[row], has("starts") ? "NONBLOCKING" : has("prepares") ? "PERSISTENT" : "BLOCKING")
        if (has("nonblocking")) write_call("I" tolower(words[i]), rest "request ", "NONBLOCKING")
        if (has("persistent")) write_call(words[i] "_init", rest (has("collective") ? "info " : "") "request ", "PERSISTENT")
    }
}

END {
    if (output == "entries" || output == "wrappers") print "/* Made by wrappers.awk from calls.table. */"
    if (output == "entries") print "#include \"mpi/front/entries.h\"\n"
    if (output == "wrappers") print "#include \"mpi/" tool "/hooks.h\"\n\n#include \"mpi/interpose/wrapper.h\""
    for (row = 1; row <= rows; row++) write_row()
    if (output == "entries") {
        print "\n__attribute__((used)) _Atomic opal_function front_targets[" entries "];"
        print "const char front_names[][FRONT_NAME_SIZE] = {\n" listed "};"
    }
    if (output == "wrappers") print "\nconst struct front_wrapper interpose_wrappers[] = {\n" listed "    {.name = nullptr},\n};"
}
