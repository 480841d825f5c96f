#include "tools/command/options.h"

#include <string.h>
#include <strings.h>

#include "mpi/job/limits.h"
#include "opal/text/parse.h"

static int refuse_option(const char *word, bool lacks_value)
{
    if (strcmp(word, "-np") == 0) {
        return command_misuse("-np is for the launcher: mpirun -np N wtime %s ...",
                              command_current->name);
    }
    return lacks_value ? command_misuse("%s needs a value", word)
                       : command_misuse("unknown option %s", word);
}

/* Long options may have one dash, as mpirun's do: otherwise -cold would be read as -c -o ld. */
int command_parse(int argc, char **argv, const struct command_options *options, void *settings)
{
    int status = COMMAND_CONTINUE;
    while (status == COMMAND_CONTINUE) {
        const int before = optind;
        optarg = nullptr;
        const int option = getopt_long_only(argc, argv, options->letters, options->words, nullptr);
        if (option == -1) {
            break;
        }
        /* It stays on a word until that is used up. */
        const char *word = argv[optind > before ? optind - 1 : optind];
        if (option == 'h') {
            fputs(command_is_silent ? "" : command_current->help, stdout);
            status = COMMAND_OK;
        } else if (option == '?' || option == ':') {
            status = refuse_option(word, option == ':');
        } else if (optarg != nullptr && optarg == word && strncmp(word, "--", 2) == 0) {
            status = refuse_option(argv[optind - 2], true);
        } else {
            status = options->take(
                option, optarg != nullptr && *optarg == '=' ? optarg + 1 : optarg, settings);
        }
    }
    return status;
}

int command_accept(bool is_valid, const char *option, const char *allowed, const char *value)
{
    return is_valid ? COMMAND_CONTINUE
                    : command_misuse("%s takes %s, not '%s'", option, allowed, value);
}

int command_parse_count(const char *option, const char *value, int64_t least, int64_t most,
                        int64_t *count)
{
    char allowed[80];
    snprintf(allowed, sizeof allowed, "a whole number from %lld to %lld", (long long)least,
             (long long)most);
    return command_accept(opal_parse_count(value, count) && *count >= least && *count <= most,
                          option, allowed, value);
}

int command_parse_percent(const char *option, const char *value, double *share)
{
    return command_accept(opal_parse_percent(value, share), option, "a percentage such as 2%",
                          value);
}

static bool find_format(const char *name, const char *allowed, enum opal_format *format)
{
    static const char *const names[] = {[OPAL_FORMAT_TABLE] = "table",
                                        [OPAL_FORMAT_CSV] = "csv",
                                        [OPAL_FORMAT_HTML] = "html",
                                        [OPAL_FORMAT_JSON] = "json"};
    for (size_t i = 0; i < OPAL_COUNT_OF(names); i++) {
        if (strcasecmp(name, names[i]) == 0 && strstr(allowed, names[i]) != nullptr) {
            *format = (enum opal_format)i;
            return true;
        }
    }
    return false;
}

int command_parse_format(const char *value, const char *allowed, enum opal_format *format)
{
    return command_accept(find_format(value, allowed, format), "--format", allowed, value);
}

int command_format_of(const char *path, const char *allowed, enum opal_format *format)
{
    static const char *const endings[] = {".csv", ".html", ".json", ".pdf",
                                          ".png", ".svg",  ".xlsx"};
    const char *dot = path != nullptr ? strrchr(path, '.') : nullptr;
    for (size_t i = 0; dot != nullptr && i < OPAL_COUNT_OF(endings); i++) {
        if (strcasecmp(dot, endings[i]) == 0 && !find_format(dot + 1, allowed, format)) {
            return command_misuse("%s would not hold what its name says: this writes %s", path,
                                  allowed);
        }
    }
    return COMMAND_CONTINUE;
}

int command_parse_label(const char *value)
{
    return command_accept(*value != '\0' && strlen(value) <= PROFILE_MAX_LABEL, "--label",
                          "a text of 1 to 255 bytes", value);
}
