/* Runs a command, and prints its greatest resident memory in MB on standard error. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    struct rusage usage;
    if (argc > 1 && fork() == 0) {
        execvp(argv[1], argv + 1);
        _exit(127);
    }
    wait(nullptr);
    getrusage(RUSAGE_CHILDREN, &usage);
    fprintf(stderr, "%ld\n", usage.ru_maxrss / 1000);
    return 0;
}
