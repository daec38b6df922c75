/* The in-process mode: run the whole program inside the host, then undo all that it did.
 *
 * A case runs from its constructors to its last system call, on a stack of its own. The guard
 * (guard.c) sees each system call that could outlast it, and the snapshot (snapshot.c) puts back
 * its memory, the C library's included. So no function of the library needs special care.
 */
#include "in_process.h"

#ifdef HAS_IN_PROCESS

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <time.h>

enum { MOST_STACK_BYTES = 1 << 30, MB = 1 << 20, RESTING_MB = 1 };

/* An undefined return address tells an exception's search for a handler where the stack ends. */
_Noreturn void stress_start_on_stack(int argc, char **argv, char *top);
__asm__(".pushsection .text\n"
        "stress_start_on_stack:\n"
        "    .cfi_startproc\n"
        "    .cfi_undefined rip\n"
        "    mov %rdx, %rsp\n"
        "    xor %ebp, %ebp\n"
        "    call stress_start_program\n"
        "    ud2\n"
        "    .cfi_endproc\n"
        ".popsection\n");

static double wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Only an instrumented program has these: see coverage/record.c. */
extern bool stress_crashes_are_caught __attribute__((weak));
extern void stress_write_coverage(void) __attribute__((weak));

static void run_to_its_end(struct InProcess *mode, int argc, char **argv) {
    if (_setjmp(mode->host) != 0) {
        if (stress_write_coverage)
            stress_write_coverage();
        return;
    }
    if (stress_write_coverage)
        stress_crashes_are_caught = true;
    mode->running = true;
    errno = 0;
    /* A fresh process has its environment above `main`, so a short overrun does not fault. */
    stress_start_on_stack(argc, argv, mode->stack.start + mode->stack.size - PAGE_BYTES);
}

static void release_holdings(struct InProcess *mode) {
    struct Holdings *held = &mode->holdings;
    for (; held->mappings; held->mappings--) {
        struct Span mapping = held->mapping[held->mappings - 1];
        unguarded(SYS_munmap, mapping.start, mapping.size, 0);
    }
    for (; held->opened; held->opened &= held->opened - 1)
        unguarded(SYS_close, __builtin_ctzll(held->opened), 0, 0);
    if (mode->ending.used_files)
        for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
            unguarded(SYS_dup2, OWN_STDIN + stream, stream, 0);
}

static void measure_memory(struct InProcess *mode, struct Footprint footprint) {
    double peak_mb = peak_megabytes(&mode->usage);
    mode->ending.peak_mb = RESTING_MB + (double)footprint.written / MB;
    if (peak_mb <= mode->least_peak_mb)
        return;
    peak_mb -= (double)footprint.idle / MB;
    if (peak_mb > mode->ending.peak_mb)
        mode->ending.peak_mb = peak_mb;
    bool forgotten = unguarded(SYS_write, mode->peak_control, "5", 1) == 1;
    if (!forgotten)
        mode->ending.reply = SPENT;
}

static struct Ending run_in_process(void *state, int argc, char **argv) {
    struct InProcess *mode = state;
    mode->ending = (struct Ending){.reply = READY};
    struct rusage before = mode->usage;
    double started = wall_seconds();
    run_to_its_end(mode, argc, argv);
    if (mode->ending.reply == UNFIT)
        return mode->ending;
    double wall = wall_seconds() - started;
    unguarded(SYS_getrusage, RUSAGE_SELF, &mode->usage, 0);
    /* Both overstate: one by the host's work between cases, and one by time spent waiting. */
    double cpu = cpu_seconds(&mode->usage) - cpu_seconds(&before);
    mode->ending.cpu = cpu < wall ? cpu : wall;
    bool faulted =
        mode->usage.ru_minflt != before.ru_minflt || mode->usage.ru_majflt != before.ru_majflt;
    release_holdings(mode);
    measure_memory(mode, stress_restore(mode->snapshot, &mode->holdings, faulted));
    return mode->ending;
}

/* `setenv` writes into the list, so the list must lie in memory that is restored. */
static bool move_environment_to_heap(void) {
    size_t count = 1;
    while (environ[count - 1])
        count++;
    char **copy = malloc(count * sizeof *copy);
    if (copy)
        environ = memcpy(copy, environ, count * sizeof *copy);
    return copy;
}

static int open_peak_control(void) {
    int opened = openat(AT_FDCWD, "/proc/self/clear_refs", O_WRONLY);
    int moved = dup2(opened, OWN_END);
    close_descriptor(opened);
    return moved;
}

/* libstdc++ builds its classic locale once, on first use. That is most of a short C++ run. */
extern void build_classic_locale(void) __asm__("_ZNSt6locale7classicEv") __attribute__((weak));

struct RunMode stress_in_process_mode(void) {
    struct RunMode unfit = {NULL, NULL};
    struct rlimit stack;
    bool dynamic = getauxval(AT_BASE) != 0;
    if (dynamic || getrlimit(RLIMIT_STACK, &stack) != 0 || !move_environment_to_heap())
        return unfit;
    if (build_classic_locale)
        build_classic_locale();
    struct InProcess *mode = stress_allocate(sizeof *mode);
    size_t stack_size = stack.rlim_cur < MOST_STACK_BYTES ? stack.rlim_cur : MOST_STACK_BYTES;
    mode->stack = (struct Span){stress_allocate(stack_size), stack_size / PAGE_BYTES * PAGE_BYTES};
    mode->peak_control = open_peak_control();
    mode->holdings.heap_end = mode->holdings.mapped_end = (char *)unguarded(SYS_brk, 0, 0, 0);
    mode->snapshot = stress_take_snapshot(mode->stack, mode->holdings.heap_end);
    getrusage(RUSAGE_SELF, &mode->usage);
    mode->least_peak_mb = peak_megabytes(&mode->usage);
    if (!mode->snapshot || !stress_raise_guard(mode))
        return unfit;
    return (struct RunMode){run_in_process, mode};
}

#else

struct RunMode stress_in_process_mode(void) {
    return (struct RunMode){NULL, NULL};
}

#endif
