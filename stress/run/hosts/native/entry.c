/* Where the host takes the process over, and where it hands it to the program.
 *
 * The first argument is a run mode, or `trace` for one ordinary run that says where it crashed.
 */
#include "host.h"

#include <fcntl.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

extern char **environ;

void *stress_allocate(size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size = (size + page - 1) / page * page;
    int flags = MAP_PRIVATE | MAP_ANON | MAP_NORESERVE;
    char *start = mmap(NULL, size + 2 * page, PROT_NONE, flags, -1, 0);
    if (start == MAP_FAILED || mprotect(start + page, size, PROT_READ | PROT_WRITE) != 0)
        _exit(1);
    return start + page;
}

static void move_descriptors(void) {
    for (int given = 0; OWN_STDIN + given < FOLDER; given++) {
        if (dup2(given, OWN_STDIN + given) < 0)
            _exit(1);
        if (given > STDERR_FILENO)
            close_descriptor(given);
    }
    int folder = openat(AT_FDCWD, ".", O_RDONLY | O_DIRECTORY);
    if (dup2(folder, FOLDER) < 0)
        _exit(1);
    close_descriptor(folder);
}

static _Noreturn void host(char **argv) {
    move_descriptors();
    struct RunMode mode =
        strcmp(argv[1], "fork") == 0 ? stress_fork_mode() : stress_in_process_mode();
    if (!mode.run) {
        stress_reply(UNFIT);
        _exit(0);
    }
    stress_serve(mode, argv[0]);
}

#if STARTS_PROGRAM

typedef void Constructor(int argc, char **argv, char **environment);
extern Constructor *const __init_array_start[], *const __init_array_end[];
extern int main(int argc, char **argv, char **environment);

static void take_over(int argc, char **argv, char **environment) {
    (void)argc, (void)environment;
    /* Only glibc passes arguments to constructors, but they always lie just before `environ`. */
    long count = 0;
    for (argv = environ - 1; (long)argv[-1] != count; argv--)
        count++;
    if (count < 2)
        _exit(1);
    if (strcmp(argv[1], "trace") != 0)
        host(argv);
    stress_trace_crashes();
    argv[1] = argv[0];
    stress_start_program((int)count - 1, argv + 1);
}

/* Before the program's own constructors, and before Rust's (99), which notes the arguments. */
__attribute__((used, section(".init_array.00098"))) static Constructor *hook = take_over;

void stress_start_program(int argc, char **argv) {
    Constructor *const *next = __init_array_start;
    while (*next++ != take_over)
        continue;
    for (; next < __init_array_end; next++)
        (*next)(argc, argv, environ);
    exit(main(argc, argv, environ));
}

#else

/* The host is linked first, so this is the first constructor. A fork of the host returns from it,
 * and the system goes on starting the program. */
static jmp_buf handover;
static char **arguments;

__attribute__((constructor)) static void take_over(int argc, char **argv) {
    if (argc != 2)
        _exit(1);
    arguments = argv;
    if (_setjmp(handover) == 0)
        host(argv);
}

void stress_start_program(int argc, char **argv) {
    (void)argc, (void)argv;
    arguments[1] = NULL;
    _longjmp(handover, 1);
}

#endif
