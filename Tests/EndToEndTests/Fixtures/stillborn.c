// A library to preload into the daemon, which kills the daemon just after it has forked its first command.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

pid_t fork(void) {
    pid_t (*real)(void) = dlsym(RTLD_NEXT, "fork");
    const pid_t pid = real();
    const int is_daemon = strcmp(program_invocation_short_name, "xlull") == 0;
    if (pid > 0 && is_daemon && open(MARK, O_CREAT | O_EXCL, 0600) >= 0) {
        // The child gets time to exec its program.
        sleep(1);
        raise(SIGKILL);
    }
    return pid;
}
