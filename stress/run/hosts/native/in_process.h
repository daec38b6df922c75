/* What the parts of the in-process mode share. It needs a static program, on x86-64 with glibc. */
#ifndef STRESS_IN_PROCESS_H
#define STRESS_IN_PROCESS_H

#include "host.h"

#include <setjmp.h>

enum { PAGE_BYTES = 4096, SIGNAL_STACK_BYTES = 1 << 16, MOST_MAPPINGS = 4096 };

struct Span {
    char *start;
    size_t size;
};

struct Snapshot;

/* What the running case holds, as its system calls have shown. */
struct Holdings {
    char *heap_end;   /* as the program knows it */
    char *mapped_end; /* the real one, which may be higher */
    uint64_t opened;  /* a bit for each descriptor */
    size_t mappings;
    struct Span mapping[MOST_MAPPINGS];
};

struct InProcess {
    char signal_stack[SIGNAL_STACK_BYTES]; /* first, so a signal handler can find the rest */
    jmp_buf host;
    volatile bool running;
    struct Ending ending;
    struct rusage usage;  /* at the end of the last case */
    double least_peak_mb; /* inherited from the supervisor: the system shows nothing lower */
    int peak_control;
    struct Span stack;
    struct Snapshot *snapshot;
    struct Holdings holdings;
};

/* guard.c: a system call that the guard lets through. It returns minus the error number. */
long stress_system_call(long number, long a, long b, long c, long d, long e, long f);
#define unguarded(number, a, b, c)                                                                 \
    stress_system_call(number, (long)(a), (long)(b), (long)(c), 0, 0, 0)

/* guard.c: from now on, a case that exits, crashes or proves unfit jumps to `mode->host`. */
bool stress_raise_guard(struct InProcess *mode);

/* snapshot.c: NULL if the program's memory cannot be restored, or not cheaply. */
struct Snapshot *stress_take_snapshot(struct Span stack, char *heap_end);

struct Footprint {
    size_t written; /* bytes that the case had changed */
    size_t idle;    /* bytes that were resident only for the sake of earlier cases */
};

/* snapshot.c: also moves both ends of the heap. `faulted`: new pages may have been touched. */
struct Footprint stress_restore(struct Snapshot *snapshot, struct Holdings *holdings, bool faulted);

#endif
