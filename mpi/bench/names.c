#include "mpi/bench/names.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "mpi/bench/dialects.h"
#include "mpi/bench/families.h"
#include "tools/command/command.h"

static const char *without_prefix(const char *name)
{
    return strncasecmp(name, "MPI_", 4) == 0 ? name + 4 : name;
}

/* Capitals, hyphens and underscores make no difference. */
static bool is_called(const char *typed, const char *name)
{
    for (;; typed++, name++) {
        typed += strspn(typed, "-_");
        name += strspn(name, "_");
        if (strncasecmp(typed, name, 1) != 0 || *name == '\0') {
            return *typed == '\0' && *name == '\0';
        }
    }
}

static bool is_chosen(const struct bench_choice *choice, const char *name)
{
    static const char *const forms[] = {"blocking", "nonblocking", "persistent"};
    if (is_called(name, choice->name)) {
        return true;
    }
    if (choice->family->name != nullptr) {
        return choice->form == BENCH_BLOCKING && is_called(name, choice->family->name);
    }
    return !(choice->operation->flow & BENCH_WHOLE_VECTOR) &&
           (is_called(name, forms[choice->form]) || is_called(name, "all"));
}

static void add_choice(struct bench_settings *settings, const struct bench_choice *choice)
{
    for (size_t i = 0; i < settings->choice_count; i++) {
        if (strcmp(settings->choices[i].name, choice->name) == 0) {
            return;
        }
    }
    settings->choices[settings->choice_count++] = *choice;
}

enum match {
    UNKNOWN,
    LACKING,
    ADDED,
};

static enum match choose_in(const struct bench_family *family, enum bench_form form,
                            const char *name, struct bench_settings *settings)
{
    enum match match = UNKNOWN;
    for (const struct bench_operation *operation = family->operations; operation->name != nullptr;
         operation++) {
        struct bench_choice choice = {.family = family, .operation = operation, .form = form};
        snprintf(choice.name, sizeof choice.name, "%s%s%s", form == BENCH_NONBLOCKING ? "i" : "",
                 operation->name, form == BENCH_PERSISTENT ? "_init" : "");
        const bool has_forms = operation->forms[BENCH_NONBLOCKING] != nullptr;
        if ((form == BENCH_BLOCKING || has_forms) && is_chosen(&choice, name)) {
            match = operation->forms[form] != nullptr ? ADDED : LACKING;
            if (match == ADDED) {
                add_choice(settings, &choice);
            }
        }
    }
    return match;
}

int bench_choose(struct bench_settings *settings, const char *name)
{
    static const struct bench_family *const families[] = {&bench_collectives, &bench_neighbours,
                                                          &bench_pairs, &bench_one_sided};
    struct dialect_name ours;
    const bool is_osu = dialect_from_osu(name, &ours);
    if (settings->has_osu_name && strcmp(name, "H") == 0) {
        return COMMAND_CONTINUE; /* OSU's word for buffers in the host's memory */
    }
    settings->has_osu_name = settings->has_osu_name || is_osu;
    enum match best = UNKNOWN;
    for (enum bench_form form = BENCH_BLOCKING; form < BENCH_FORMS; form++) {
        for (size_t i = 0; i < OPAL_COUNT_OF(families); i++) {
            const enum match match =
                choose_in(families[i], form, is_osu ? ours.text : without_prefix(name), settings);
            best = match > best ? match : best;
        }
    }
    if (best == LACKING) {
        return command_misuse("this MPI has no '%s'", name);
    }
    return best == ADDED ? COMMAND_CONTINUE : dialect_refuse_name(name);
}

bool bench_find_type(const char *name, struct bench_type *type)
{
    const struct bench_type types[] = {
        {"byte", MPI_BYTE, BENCH_BYTE, 1},
        {"char", MPI_SIGNED_CHAR, BENCH_BYTE, 1},
        {"int", MPI_INT, BENCH_INT, sizeof(int)},
        {"long", MPI_LONG, BENCH_LONG, sizeof(long)},
        {"float", MPI_FLOAT, BENCH_FLOAT, sizeof(float)},
        {"double", MPI_DOUBLE, BENCH_DOUBLE, sizeof(double)},
    };
    for (size_t i = 0; i < OPAL_COUNT_OF(types); i++) {
        if (strcasecmp(without_prefix(name), types[i].name) == 0) {
            *type = types[i];
            return true;
        }
    }
    return false;
}

bool bench_find_reduction(const char *name, struct bench_reduction *reduction)
{
    const struct bench_reduction reductions[] = {
        {"sum", MPI_SUM, BENCH_SUM},    {"prod", MPI_PROD, BENCH_PROD}, {"min", MPI_MIN, BENCH_MIN},
        {"max", MPI_MAX, BENCH_MAX},    {"band", MPI_BAND, BENCH_BAND}, {"bor", MPI_BOR, BENCH_BOR},
        {"bxor", MPI_BXOR, BENCH_BXOR},
    };
    for (size_t i = 0; i < OPAL_COUNT_OF(reductions); i++) {
        if (strcasecmp(without_prefix(name), reductions[i].name) == 0) {
            *reduction = reductions[i];
            return true;
        }
    }
    return false;
}

struct bench_type bench_type_for(const struct bench_settings *settings, unsigned flow)
{
    struct bench_type type = settings->type;
    if (type.name == nullptr) {
        const char *for_reductions = settings->reduction.kind >= BENCH_BAND ? "int" : "float";
        const char *for_others = settings->has_osu_name ? "char" : "byte";
        bench_find_type(flow & BENCH_REDUCES ? for_reductions : for_others, &type);
    }
    return type;
}
