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

// A file that has no name and lives in memory. It is close-on-exec.
int xlull_memory_file(void);

int xlull_pidfd_signal(int pidfd, int number);
// The wait status of a process that has been reaped, or -1. Linux tells it from 6.15 on.
int xlull_pidfd_wait_status(int pidfd);
int xlull_peer_credentials(int socket, pid_t *pid, uid_t *uid);
void xlull_set_name(const char *name);
void xlull_become_subreaper(void);
void xlull_die_with_parent(void);
char **xlull_environment(void);

// What a child gets. For -1, a stream is /dev/null, and nothing is handed.
struct xlull_child_descriptors {
    int output, errors, handed, handed_as;
};

// A number that a child writes to a file before it runs its program. With no such file, nothing is written.
struct xlull_receipt {
    int file;
    off_t offset;
    unsigned number;
};

// Returns the child's pid, or -1. posix_spawn would wait until the program's file has been found and read.
pid_t xlull_start(const char *program, char *const *arguments, char *const *environment,
                  struct xlull_child_descriptors descriptors, struct xlull_receipt receipt, bool in_own_group);

// Sends one message over a socket, with a copy of a descriptor.
ssize_t xlull_send_descriptor(int socket, int descriptor, const void *bytes, size_t count);
// Returns the descriptor of the next message, which is close-on-exec, or -1. `count` is then the message's length.
int xlull_receive_descriptor(int socket, void *bytes, size_t *count);

// Gives back the pages of the main thread's stack that lie well below the caller.
void xlull_trim_stack(void);

// Replaces this process with the program that it was started as. It returns only if it could not.
void xlull_start_again(char *const arguments[], char *const environment[]);

// A child that has ended, or 0. It is left unreaped, so that its process group can still be asked for. Any child will
// do if `wanted` is 0.
pid_t xlull_ended_child(pid_t wanted);

// A wait status as a shell reports it: the exit status, or 128 + the signal.
int xlull_shell_status(int wait_status);
