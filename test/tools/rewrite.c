/* Reads a result into its records, and writes it out again. */
#include "tools/result/read.h"
#include "tools/result/write.h"

int main(int argc, char **argv)
{
    struct problem problem = {"name one file"};
    struct result result;
    if (argc != 2 || !result_read(argv[1], &result, &problem)) {
        fprintf(stderr, "%s\n", problem.text);
        return 1;
    }
    result_write(stdout, &result);
    result_free(&result);
    return 0;
}
