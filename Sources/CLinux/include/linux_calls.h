// What Swift's Glibc module lacks: Linux's own headers, and plain forms of GNU extensions, macros and variadic calls.
#pragma once

#include <malloc.h>
#include <spawn.h>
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
int xlull_spawn_close_from(posix_spawn_file_actions_t *actions, int first);
void xlull_become_subreaper(void);
void xlull_die_with_parent(void);
char **xlull_environment(void);

// Gives back the pages of the main thread's stack that lie well below the caller.
void xlull_trim_stack(void);

// A child that has ended, or 0. It is left unreaped, so that its process group can still be asked for.
pid_t xlull_ended_child(void);

// A wait status as a shell reports it: the exit status, or 128 + the signal.
int xlull_shell_status(int wait_status);
