/* Keep an in-process case from doing anything that the host cannot undo.
 *
 * A seccomp filter lets harmless system calls through, and turns the others into SIGSYS. The
 * handler then ends the case, or makes the call and notes what it acquired, or finds the program
 * unfit for this mode: threads, children and signal handlers all end there. This is bookkeeping,
 * and no defence against a program that means harm.
 */
#include "in_process.h"

#ifdef HAS_IN_PROCESS

#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>
#include <ucontext.h>

/* The filter knows this gate by the address that follows its `syscall`. */
extern const char stress_gate[] __attribute__((visibility("hidden")));
__asm__(".pushsection .text\n"
        ".globl stress_system_call\n"
        "stress_system_call:\n"
        "    mov %rdi, %rax\n"
        "    mov %rsi, %rdi\n"
        "    mov %rdx, %rsi\n"
        "    mov %rcx, %rdx\n"
        "    mov %r8, %r10\n"
        "    mov %r9, %r8\n"
        "    mov 8(%rsp), %r9\n"
        "    syscall\n"
        "stress_gate:\n"
        "    ret\n"
        ".popsection\n");

static const unsigned HARMLESS[] = {
    SYS_read,      SYS_write,     SYS_lseek,        SYS_pread64,         SYS_pwrite64,
    SYS_readv,     SYS_writev,    SYS_ftruncate,    SYS_newfstatat,      SYS_fstat,
    SYS_stat,      SYS_lstat,     SYS_ioctl,        SYS_rt_sigreturn,    SYS_getdents64,
    SYS_getrandom, SYS_futex,     SYS_getpid,       SYS_gettid,          SYS_getppid,
    SYS_time,      SYS_nanosleep, SYS_gettimeofday, SYS_clock_nanosleep, SYS_clock_getres,
    SYS_access,    SYS_faccessat, SYS_readlink,     SYS_getcwd,          SYS_poll,
    SYS_sysinfo,   SYS_uname,     SYS_sched_yield,  SYS_fsync,           SYS_sched_getaffinity,
};
static const int FAULTS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};

struct Request {
    long number, argument[6];
};

static long perform(const struct Request *request) {
    const long *given = request->argument;
    return stress_system_call(request->number, given[0], given[1], given[2], given[3], given[4],
                              given[5]);
}

/* Leaving from a handler also resets the floating-point modes: the kernel did so on entering. */
static _Noreturn void end_case(struct InProcess *mode, enum Reply reply, int status) {
    mode->running = false;
    mode->ending.reply = reply;
    mode->ending.status = status;
    _longjmp(mode->host, 1);
}

static void unfit_unless(struct InProcess *mode, bool condition) {
    if (!condition)
        end_case(mode, UNFIT, 0);
}

static long move_heap_end(struct Holdings *held, char *wanted) {
    /* The little that stays mapped between cases is zero, so growing into it needs no call. */
    if (wanted >= held->heap_end && wanted <= held->mapped_end) {
        held->heap_end = wanted;
    } else if (wanted && (char *)unguarded(SYS_brk, wanted, 0, 0) == wanted) {
        held->heap_end = held->mapped_end = wanted;
    }
    return (long)held->heap_end;
}

static long map(struct InProcess *mode, const struct Request *request) {
    struct Holdings *held = &mode->holdings;
    unfit_unless(mode, !(request->argument[3] & MAP_FIXED) && held->mappings < MOST_MAPPINGS);
    long start = perform(request);
    if (start > 0)
        held->mapping[held->mappings++] = (struct Span){(char *)start, request->argument[1]};
    return start;
}

/* The mapping that the request's first two arguments name as a whole. */
static struct Span *named_mapping(struct InProcess *mode, const struct Request *request) {
    struct Holdings *held = &mode->holdings;
    for (size_t index = held->mappings; index--;) {
        struct Span *mapping = &held->mapping[index];
        if ((long)mapping->start == request->argument[0] &&
            (long)mapping->size == request->argument[1])
            return mapping;
    }
    end_case(mode, UNFIT, 0);
}

static long remap(struct InProcess *mode, const struct Request *request) {
    struct Span *mapping = named_mapping(mode, request);
    unfit_unless(mode, !(request->argument[3] & ~MREMAP_MAYMOVE));
    long start = perform(request);
    if (start > 0)
        *mapping = (struct Span){(char *)start, request->argument[2]};
    return start;
}

static long note_descriptor(struct InProcess *mode, long descriptor) {
    mode->ending.used_files = true;
    unfit_unless(mode, descriptor < OWN_STDIN - 1);
    if (descriptor > STDERR_FILENO)
        mode->holdings.opened |= UINT64_C(1) << descriptor;
    return descriptor;
}

/* A search that runs until `clock()` says so needs a clock that starts with the case. */
static long read_clock(struct InProcess *mode, const struct Request *request) {
    long result = perform(request);
    clockid_t which = (clockid_t)request->argument[0];
    if (result == 0 && (which == CLOCK_PROCESS_CPUTIME_ID || which == CLOCK_THREAD_CPUTIME_ID)) {
        struct timespec *now = (struct timespec *)request->argument[1];
        long since = now->tv_sec * 1000000000 + now->tv_nsec;
        since -= (long)(cpu_seconds(&mode->usage) * 1e9);
        *now = (struct timespec){since / 1000000000, since % 1000000000};
    }
    return result;
}

static long answer(struct InProcess *mode, const struct Request *request) {
    struct Holdings *held = &mode->holdings;
    const long *given = request->argument;
    switch (request->number) {
    case SYS_exit:
    case SYS_exit_group:
        end_case(mode, READY, given[0] & 0xff);
    case SYS_tgkill:
        unfit_unless(mode, (int)given[2] == SIGABRT);
        end_case(mode, READY, -SIGABRT);
    case SYS_rt_sigprocmask: /* on the way to `abort`; no other signal can be sent or caught */
        if (given[2])
            memset((void *)given[2], 0, (size_t)given[3]);
        return 0;
    case SYS_brk:
        return move_heap_end(held, (char *)given[0]);
    case SYS_mmap:
        return map(mode, request);
    case SYS_mremap:
        return remap(mode, request);
    case SYS_munmap: {
        struct Span *mapping = named_mapping(mode, request);
        *mapping = held->mapping[--held->mappings];
        return perform(request);
    }
    case SYS_madvise: /* such as a wish for huge pages, which changes only the speed */
        unfit_unless(mode, (int)given[2] <= MADV_WILLNEED || (int)given[2] == MADV_HUGEPAGE);
        return 0;
    case SYS_dup2:
    case SYS_dup3:
        note_descriptor(mode, (int)given[1]);
        return perform(request);
    case SYS_open:
    case SYS_openat:
    case SYS_creat:
    case SYS_dup:
        return note_descriptor(mode, perform(request));
    case SYS_close:
        mode->ending.used_files = true;
        return (int)given[0] >= OWN_STDIN ? -EBADF : perform(request);
    case SYS_mkdir:
    case SYS_rename:
    case SYS_rmdir:
    case SYS_unlink:
        mode->ending.used_files = true;
        return perform(request);
    case SYS_fcntl:
        unfit_unless(mode, (int)given[1] == F_GETFL || (int)given[1] == F_GETFD);
        return perform(request);
    case SYS_clock_gettime:
        return read_clock(mode, request);
    default:
        end_case(mode, UNFIT, 0);
    }
}

static void on_signal(int number, siginfo_t *info, void *opaque) {
    ucontext_t *context = opaque;
    struct InProcess *mode = context->uc_stack.ss_sp;
    if (number != SIGSYS) {
        if (mode->running)
            end_case(mode, READY, -number);
        unguarded(SYS_exit_group, 1, 0, 0);
    }
    greg_t *saved = context->uc_mcontext.gregs;
    struct Request request = {
        info->si_syscall,
        {saved[REG_RDI], saved[REG_RSI], saved[REG_RDX], saved[REG_R10], saved[REG_R8],
         saved[REG_R9]},
    };
    saved[REG_RAX] = mode->running ? answer(mode, &request) : perform(&request);
}

#define COUNT(array) (sizeof array / sizeof *array)
#define RULE(...) ((struct sock_filter)__VA_ARGS__)
#define LOAD(offset) RULE(BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset))
#define SKIP(value, if_equal, if_not)                                                              \
    RULE(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, if_equal, if_not))
#define RETURN(action) RULE(BPF_STMT(BPF_RET | BPF_K, action))

static bool install_filter(void) {
    struct sock_filter rules[COUNT(HARMLESS) + 10], *next = rules;
    uint64_t gate = (uint64_t)stress_gate;
    *next++ = LOAD(offsetof(struct seccomp_data, arch));
    *next++ = SKIP(AUDIT_ARCH_X86_64, 1, 0);
    *next++ = RETURN(SECCOMP_RET_KILL);
    *next++ = LOAD(offsetof(struct seccomp_data, nr));
    for (size_t index = 0; index < COUNT(HARMLESS); index++)
        *next++ = SKIP(HARMLESS[index], COUNT(HARMLESS) - index + 3, 0);
    *next++ = LOAD(offsetof(struct seccomp_data, instruction_pointer));
    *next++ = SKIP((uint32_t)gate, 0, 3);
    *next++ = LOAD(offsetof(struct seccomp_data, instruction_pointer) + 4);
    *next++ = SKIP((uint32_t)(gate >> 32), 0, 1);
    *next++ = RETURN(SECCOMP_RET_ALLOW);
    *next++ = RETURN(SECCOMP_RET_TRAP);
    struct sock_fprog filter = {COUNT(rules), rules};
    /* Without the flag, older kernels slow a filtered process with Spectre mitigations. */
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           unguarded(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                     &filter) == 0;
}

bool stress_raise_guard(struct InProcess *mode) {
    stack_t stack = {.ss_sp = mode->signal_stack, .ss_size = sizeof mode->signal_stack};
    /* No signal is blocked in the handler, so jumping out of it leaves no mask to mend. */
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    bool raised = sigaltstack(&stack, NULL) == 0 && sigaction(SIGSYS, &action, NULL) == 0;
    for (size_t index = 0; index < COUNT(FAULTS); index++)
        raised = raised && sigaction(FAULTS[index], &action, NULL) == 0;
    return raised && install_filter();
}

#endif
