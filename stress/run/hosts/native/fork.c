/* The fork mode: each case runs in a copy of the host, in a process group of its own. */
#include "host.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>

/* In a dialogue, two pipes have been sent ahead, to stand in for stdin and stdout. */
static void use_waiting_pipes(void) {
    int pipes[2];
    char byte;
    _Alignas(struct cmsghdr) char attached[CMSG_SPACE(sizeof pipes)];
    struct msghdr message = {.msg_iov = &(struct iovec){&byte, 1},
                             .msg_iovlen = 1,
                             .msg_control = attached,
                             .msg_controllen = sizeof attached};
    if (recvmsg(PIPES, &message, MSG_DONTWAIT) < 0)
        return;
    memcpy(pipes, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof pipes);
    for (int stream = STDIN_FILENO; stream <= STDOUT_FILENO; stream++) {
        dup2(pipes[stream], stream);
        close_descriptor(pipes[stream]);
    }
}

static struct Ending run_in_fork(void *state, int argc, char **argv) {
    (void)state;
#if !STARTS_PROGRAM
    if (argc > 1)
        return (struct Ending){.reply = UNFIT};
#endif
    pid_t child = fork();
    if (child < 0)
        _exit(1);
    if (child == 0) {
        setpgid(0, 0);
        use_waiting_pipes();
        for (int descriptor = OWN_STDIN; descriptor < OWN_END; descriptor++)
            close_descriptor(descriptor);
        errno = 0;
        stress_start_program(argc, argv);
    }
    int status;
    struct rusage usage;
    while (wait4(child, &status, 0, &usage) < 0)
        if (errno != EINTR)
            _exit(1);
    killpg(child, SIGKILL);
    return (struct Ending){
        .reply = READY,
        .status = WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status),
        .cpu = cpu_seconds(&usage),
        .peak_mb = peak_megabytes(&usage),
        .used_files = true,
    };
}

struct RunMode stress_fork_mode(void) {
    return (struct RunMode){run_in_fork, NULL};
}
