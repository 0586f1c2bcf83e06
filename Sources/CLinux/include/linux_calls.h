// What Swift's Glibc module lacks: Linux's own headers, and plain forms of GNU extensions, macros and variadic calls.
#pragma once

#include <malloc.h>
#include <stdbool.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <sys/types.h>

// The descriptors that these return are close-on-exec, and do not block.
int xlull_accept(int listener);
int xlull_pipe(int ends[2]);
int xlull_pidfd_open(pid_t pid);

// Creates an anonymous file in memory (a memfd). The descriptor is close-on-exec.
int xlull_memory_file(void);

int xlull_pidfd_signal(int pidfd, int number);
// Returns the wait status of a process that has been reaped, or -1. Linux provides it from version 6.15 on.
int xlull_pidfd_wait_status(int pidfd);
int xlull_peer_credentials(int socket, pid_t *pid, uid_t *uid);
void xlull_set_name(const char *name);
void xlull_become_subreaper(void);
void xlull_die_with_parent(void);
char **xlull_environment(void);

// The descriptors that a child gets. If `output` or `errors` is -1, that stream is /dev/null. If `handed` is -1, no
// further descriptor is passed; otherwise the child finds it under the number `handed_as`.
struct xlull_child_descriptors {
    int output, errors, handed, handed_as;
};

// A number that a child writes to a file before it runs its program. If `file` is -1, nothing is written.
struct xlull_receipt {
    int file;
    off_t offset;
    unsigned number;
};

// Forks and runs a program. Returns the child's pid, or -1. posix_spawn is not used, because it would block until the
// program's file has been found and read.
pid_t xlull_start(const char *program, char *const *arguments, char *const *environment,
                  struct xlull_child_descriptors descriptors, struct xlull_receipt receipt, bool in_own_group);

// Sends one message over a socket, with a copy of a descriptor.
ssize_t xlull_send_descriptor(int socket, int descriptor, const void *bytes, size_t count);
// Returns the descriptor of the next message, which is close-on-exec, or -1. On success, `count` is set to the
// message's length.
int xlull_receive_descriptor(int socket, void *bytes, size_t *count);

// Gives back the pages of the main thread's stack that lie well below the caller.
void xlull_trim_stack(void);

// Replaces this process with a new run of its own program. Returns only on failure.
void xlull_start_again(char *const arguments[], char *const environment[]);

// Returns the pid of a child that has ended, or 0. The child is left unreaped, so that its process group can still be
// read. If `wanted` is 0, any child matches.
pid_t xlull_ended_child(pid_t wanted);

// Converts a wait status to the form that a shell reports: the exit status, or 128 + the signal's number.
int xlull_shell_status(int wait_status);
