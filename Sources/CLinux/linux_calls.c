#define _GNU_SOURCE
#include "linux_calls.h"

#include <fcntl.h>
#include <stdint.h>
#include <sys/ioctl.h>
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
    // The first version of struct pidfd_info, and PIDFD_GET_INFO, which older kernels' headers lack.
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

int xlull_spawn_close_from(posix_spawn_file_actions_t *actions, int first) {
    return posix_spawn_file_actions_addclosefrom_np(actions, first);
}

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

pid_t xlull_ended_child(void) {
    siginfo_t info = {0};
    return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0 ? info.si_pid : 0;
}

int xlull_shell_status(int wait_status) {
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}
