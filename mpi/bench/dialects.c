#include "mpi/bench/dialects.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "tools/command/command.h"

struct translation {
    const char *theirs; /* null ends a list */
    const char *ours;
};

static const char *translate(const struct translation *list, const char *word)
{
    while (list->theirs != nullptr && strcasecmp(list->theirs, word) != 0) {
        list++;
    }
    return list->ours;
}

bool dialect_from_osu(const char *name, struct dialect_name *ours)
{
    static const struct translation names[] = {
        {"latency", "pingpong"},     {"multi_lat", "multi_pingpong"},
        {"bw", "bandwidth"},         {"bibw", "bibandwidth"},
        {"mbw_mr", "message_rate"},  {"put_latency", "put"},
        {"get_latency", "get"},      {"acc_latency", "accumulate"},
        {"put_bw", "put_bandwidth"}, {"get_bw", "get_bandwidth"},
        {nullptr, nullptr}};
    static const char ending[] = "_persistent";
    if (strncasecmp(name, "osu_", 4) != 0) {
        return false;
    }
    const char *stem =
        translate(names, name + 4) != nullptr ? translate(names, name + 4) : name + 4;
    const char *last_word = strrchr(stem, '_');
    const bool is_persistent = last_word != nullptr && strcasecmp(last_word, ending) == 0;
    snprintf(ours->text, sizeof ours->text, "%.*s%s%s",
             (int)(strlen(stem) - (is_persistent ? strlen(ending) : 0)), stem,
             strcasestr(stem, "reduce_scatter") != nullptr ? "_whole" : "",
             is_persistent ? "_init" : "");
    return true;
}

int dialect_refuse_name(const char *name)
{
    static const struct translation names[] = {{"Uniband", "message_rate"},
                                               {"Biband", "bibandwidth --pairs all"},
                                               {"PingPing", "bibandwidth --window 1"},
                                               {"Exchange", "halo --dims 1"},
                                               {"Sendrecv", "halo --dims 1"},
                                               {"Unidir_put", "put"},
                                               {"Unidir_get", "get"},
                                               {nullptr, nullptr}};
    const char *ours = translate(names, name);
    return ours != nullptr
               ? command_misuse("%s is IMB's name; the nearest here is '%s'", name, ours)
               : command_misuse("unknown collective '%s'", name);
}

int dialect_refuse_imb_flags(char *const *arguments)
{
    static const struct translation flags[] = {
        {"-npmin", "use --ranks MIN:"},
        {"-multi", "use --groups N, or --pairs all"},
        {"-off_cache", "use --cold"},
        {"-iter", "use -i N"},
        {"-iter_policy", "use -i N, or --time TIME"},
        {"-msglog", "use -m MIN:MAX, in bytes"},
        {"-msglen", "use -m with a list, such as 8,64,4k"},
        {"-zero_size", "use -m 0:MAX for empty messages"},
        {"-mem", "use -M BYTES"},
        {"-root_shift", "use --root rotate"},
        {"-data_type", "use --datatype TYPE"},
        {"-red_data_type", "use --datatype TYPE"},
        {"-warm_up", "use -x N"},
        {"-window_size", "use --window N"},
        {"-include", "name the operations, as in 'wtime bench allreduce bcast'"},
        {"-exclude", "name the operations, as in 'wtime bench allreduce bcast'"},
        {"-input", "name the operations, as in 'wtime bench allreduce bcast'"},
        {"-map", "the launcher places the ranks, and --ranks LIST takes the first ones"},
        {"-sync", "every call has an aligned start; --delay RANK:TIME makes a rank late"},
        {"-imb_barrier", "every call has an aligned start; --delay RANK:TIME makes a rank late"},
        {nullptr, nullptr}};
    for (; *arguments != nullptr; arguments++) {
        const char *ours = translate(flags, *arguments);
        if (ours != nullptr) {
            return command_misuse("%s is IMB's flag; here, %s", *arguments, ours);
        }
        arguments += strcmp(*arguments, "--label") == 0 && arguments[1] != nullptr;
    }
    return COMMAND_CONTINUE;
}

int dialect_take_osu_flag(int letter, const char *value)
{
    static const struct {
        int letter;
        const char *accepted;
        const char *why;
    } flags[] = {
        {'b', "single", "a window's messages share one buffer; --cold changes it for each window"},
        {'s', "flush", "one-sided calls are completed by MPI_Win_flush"},
        {'w', "allocate", "windows come from MPI_Win_allocate"},
        {'t', "0", "no MPI_Test is made during the work; for a row's time, use --time"},
        {'u', "0", "every call is checked"},
        {'N', nullptr, "use --dims N, for the neighbours on a periodic grid"},
        {'d', nullptr, "buffers are in the host's memory"},
        {'D', nullptr, "datatypes are contiguous"},
        {'G', nullptr, "use --histogram, or 'wtime report FILE.json -o FILE.html'"},
    };
    size_t i = 0;
    while (i + 1 < OPAL_COUNT_OF(flags) && flags[i].letter != letter) {
        i++;
    }
    return flags[i].accepted != nullptr && strcasecmp(value, flags[i].accepted) == 0
               ? COMMAND_CONTINUE
               : command_misuse("OSU's -%c %s cannot be had here: %s", letter, value, flags[i].why);
}
