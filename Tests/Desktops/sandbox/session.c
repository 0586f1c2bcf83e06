/* Preloaded into every program of the sandbox. libsystemd would look a process's session up in its cgroup, and without
 * one polkit finds no agent. */
#include <string.h>

static int answer(char **session) {
    *session = strdup("c7");
    return 0;
}

int sd_pid_get_session(int pid, char **session) { return answer(session); }

int sd_pidfd_get_session(int pidfd, char **session) { return answer(session); }
