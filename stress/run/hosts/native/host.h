/* The host for C, C++ and Rust, linked into a second copy of the user's program.
 *
 * It takes over before the program's first constructor and speaks the protocol in
 * stress/run/protocol.py. It shares one namespace and one C library with the program, hence:
 *
 *   - every external name starts with `stress_`;
 *   - it calls nothing that contestants also like to define, such as `read` or `write`;
 *   - it keeps no state in globals or on the heap, where the program's stray writes land, and
 *     where the program would no longer find what a fresh process finds.
 */
#ifndef STRESS_HOST_H
#define STRESS_HOST_H

#define _GNU_SOURCE
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/syscall.h>
#define close_descriptor(descriptor) syscall(SYS_close, descriptor)
#else
#define close_descriptor close
#endif

#if defined(__linux__) && defined(__x86_64__) && defined(__GLIBC__)
#define HAS_IN_PROCESS 1
#endif

/* Whether the host can call the constructors and `main` itself, and so choose the arguments. */
#if defined(__linux__) && !defined(STARTS_PROGRAM)
#define STARTS_PROGRAM 1
#endif

enum Reply { READY = 'R', SPENT = 'S', UNFIT = 'U' };

/* The host's descriptors lie above those that a program expects to be given. */
enum Descriptor {
    OWN_STDIN = 48,
    OWN_STDOUT,
    OWN_STDERR,
    COMMANDS,
    REPLIES,
    BATCH,
    RESULTS,
    PIPES,
    FOLDER,
    OWN_END
};

struct Ending {
    enum Reply reply; /* with UNFIT, the call has no result */
    int status;
    double cpu, peak_mb;
    bool used_files;
};

struct RunMode {
    struct Ending (*run)(void *state, int argc, char **argv);
    void *state;
};

/* entry.c: run the program to its end, in this process. */
_Noreturn void stress_start_program(int argc, char **argv);

/* entry.c: zeroed memory between two guard pages. The host ends if there is none. */
void *stress_allocate(size_t size);

/* batch.c */
_Noreturn void stress_serve(struct RunMode mode, char *program_name);
void stress_reply(enum Reply reply);

/* folder.c */
int stress_create_file(char *name);
bool stress_empty_folder(int folder);

/* fork.c, in_process.c: `run` is NULL if the run mode does not suit. */
struct RunMode stress_fork_mode(void);
struct RunMode stress_in_process_mode(void);

/* trace.c */
void stress_trace_crashes(void);

static inline double cpu_seconds(const struct rusage *usage) {
    return (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
           (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) / 1e6;
}

static inline double peak_megabytes(const struct rusage *usage) {
#ifdef __APPLE__
    return (double)usage->ru_maxrss / (1 << 20);
#else
    return (double)usage->ru_maxrss / (1 << 10);
#endif
}

#endif
