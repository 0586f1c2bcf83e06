// The C library, and plain forms of the calls that Swift cannot import: variadic ones and macros.
#pragma once

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <pwd.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// Behind _GNU_SOURCE, which a module cannot turn on for headers that Swift has already read.
extern char **environ;
int posix_spawn_file_actions_addclosefrom_np(posix_spawn_file_actions_t *actions, int from);
struct shim_credentials {
    pid_t pid;
    uid_t uid;
    gid_t gid;
};

static inline int shim_errno(void) { return errno; }
static inline char **shim_environ(void) { return environ; }
static inline int shim_open(const char *path, int flags, mode_t mode) { return open(path, flags | O_CLOEXEC, mode); }
static inline int shim_duplicate(int fd) { return fcntl(fd, F_DUPFD_CLOEXEC, 3); }
static inline int shim_is_open(int fd) { return fcntl(fd, F_GETFD) >= 0; }
static inline int shim_accept(int fd) { return (int)syscall(SYS_accept4, fd, 0, 0, SOCK_CLOEXEC | SOCK_NONBLOCK); }
static inline int shim_pipe(int *ends) { return (int)syscall(SYS_pipe2, ends, O_CLOEXEC | O_NONBLOCK); }
static inline int shim_pidfd_open(pid_t pid) { return (int)syscall(SYS_pidfd_open, pid, 0); }
static inline const char *shim_entry_name(const struct dirent *entry) { return entry->d_name; }
static inline void shim_become_subreaper(void) { prctl(PR_SET_CHILD_SUBREAPER, 1); }
static inline void shim_set_name(const char *name) { prctl(PR_SET_NAME, name); }
static inline void shim_ignore_signal(int number) { signal(number, SIG_IGN); }

static inline int shim_watch(int epoll, int operation, int fd, unsigned events) {
    struct epoll_event event = {.events = events, .data.fd = fd};
    return epoll_ctl(epoll, operation, fd, &event);
}

// The child that has ended, if any, left unreaped so that its process group can still be asked for.
static inline pid_t shim_ended_child(void) {
    siginfo_t info = {0};
    return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0 ? info.si_pid : 0;
}

// Reaps a child, and gives its status as a shell would.
static inline int shim_reap(pid_t pid) {
    int status = 0;
    waitpid(pid, &status, 0);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
