#define _GNU_SOURCE
#include "linux_calls.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

int xlull_accept(int listener) { return accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK); }

int xlull_pipe(int ends[2]) { return pipe2(ends, O_CLOEXEC | O_NONBLOCK); }

int xlull_memory_file(void) { return memfd_create("output", MFD_CLOEXEC); }

// glibc has wrappers for pidfds only since 2.36.
int xlull_pidfd_open(pid_t pid) { return (int)syscall(SYS_pidfd_open, pid, 0); }

int xlull_pidfd_signal(int pidfd, int number) { return (int)syscall(SYS_pidfd_send_signal, pidfd, number, NULL, 0); }

int xlull_pidfd_wait_status(int pidfd) {
    // This spells out the first version of struct pidfd_info, and PIDFD_GET_INFO, which older kernels' headers lack.
    struct {
        uint64_t mask, cgroup;
        uint32_t ids[11];
        int32_t exit_code;
    } info = {0};
    const uint64_t exit_info = 1 << 3;
    info.mask = exit_info;
    if (ioctl(pidfd, _IOC(_IOC_READ | _IOC_WRITE, 0xff, 11, sizeof info), &info) != 0) return -1;
    return info.mask & exit_info ? info.exit_code : -1;
}

int xlull_peer_credentials(int socket, pid_t *pid, uid_t *uid) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return -1;
    *pid = peer.pid;
    *uid = peer.uid;
    return 0;
}

// Between fork and exec, a process that has had threads may make only system calls.
static _Noreturn void become(const char *program, char *const *arguments, char *const *environment,
                             struct xlull_child_descriptors given) {
    const int streams[] = {-1, given.output, given.errors};
    for (int number = 0; number <= STDERR_FILENO; number++) {
        // The process may be at its limit of descriptors, so the stream is closed first to make room for /dev/null.
        if (streams[number] < 0) close(number);
        dup2(streams[number] < 0 ? open("/dev/null", O_RDWR) : streams[number], number);
    }
    int first_private = STDERR_FILENO + 1;
    if (given.handed >= 0) {
        dup2(given.handed, given.handed_as);
        fcntl(given.handed_as, F_SETFD, 0);
        while (first_private < given.handed_as) close(first_private++);
        first_private++;
    }
    closefrom(first_private);
    for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execvpe(program, arguments, environment);
    _exit(errno == ENOENT || errno == ENOTDIR ? 127 : 126);
}

pid_t xlull_start(const char *program, char *const *arguments, char *const *environment,
                  struct xlull_child_descriptors descriptors, struct xlull_receipt receipt, bool in_own_group) {
    // Signals are blocked across the fork, because the parent's handlers must not run in the child.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    const pid_t pid = fork();
    // Parent and child both set the process group, since either may run first.
    if (pid >= 0 && in_own_group) setpgid(pid, pid);
    if (pid == 0 && receipt.file >= 0) pwrite(receipt.file, &receipt.number, sizeof receipt.number, receipt.offset);
    if (pid == 0) become(program, arguments, environment, descriptors);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return pid;
}

union one_descriptor {
    struct cmsghdr header;
    char room[CMSG_SPACE(sizeof(int))];
};

ssize_t xlull_send_descriptor(int socket, int descriptor, const void *bytes, size_t count) {
    union one_descriptor control = {
        .header = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), &descriptor, sizeof(int));
    struct iovec part = {(void *)bytes, count};
    struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    return sendmsg(socket, &message, MSG_NOSIGNAL);
}

int xlull_receive_descriptor(int socket, void *bytes, size_t *count) {
    union one_descriptor control = {0};
    struct iovec part = {bytes, *count};
    struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    const ssize_t length = recvmsg(socket, &message, MSG_CMSG_CLOEXEC);
    if (length <= 0 || message.msg_controllen < CMSG_LEN(sizeof(int))) return -1;
    *count = (size_t)length;
    int descriptor;
    memcpy(&descriptor, CMSG_DATA(&control.header), sizeof(int));
    return descriptor;
}

void xlull_set_name(const char *name) { prctl(PR_SET_NAME, name); }

void xlull_become_subreaper(void) { prctl(PR_SET_CHILD_SUBREAPER, 1); }

void xlull_die_with_parent(void) { prctl(PR_SET_PDEATHSIG, SIGKILL); }

char **xlull_environment(void) { return environ; }

void xlull_trim_stack(void) {
    // The kernel keeps at least this much below the main stack free of other mappings.
    const uintptr_t depth = 256 * 1024;
    const uintptr_t page = (uintptr_t)getpagesize();
    const uintptr_t unused = ((uintptr_t)__builtin_frame_address(0) & ~(page - 1)) - page;
    madvise((void *)(unused - depth), depth, MADV_DONTNEED);
}

void xlull_start_again(char *const arguments[], char *const environment[]) {
    // AT_BASE is 0 if the dynamic loader was run by hand, and AT_EXECFN may then be the loader's path.
    if (getauxval(AT_BASE) != 0) execve((const char *)getauxval(AT_EXECFN), arguments, environment);
}

pid_t xlull_ended_child(pid_t wanted) {
    siginfo_t info = {0};
    return waitid(wanted ? P_PID : P_ALL, (id_t)wanted, &info, WEXITED | WNOHANG | WNOWAIT) == 0 ? info.si_pid : 0;
}

int xlull_shell_status(int wait_status) {
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}
