// A library to preload, which simulates a network share. While $HOME/hang exists, an access to $HOME/share blocks, and
// creates $HOME/waiting.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/types.h>
#include <unistd.h>

// This is AT_FDCWD. Its header cannot be included, because it declares open differently.
enum { CURRENT_FOLDER = -100 };

static char share[PATH_MAX], hang[PATH_MAX], waiting[PATH_MAX];

__attribute__((constructor)) static void start(void) {
    snprintf(share, sizeof share, "%s/share", getenv("HOME"));
    snprintf(hang, sizeof hang, "%s/hang", getenv("HOME"));
    snprintf(waiting, sizeof waiting, "%s/waiting", getenv("HOME"));
}

static void touch(const char *path) {
    while (!strncmp(path, share, strlen(share)) && !syscall(SYS_faccessat, CURRENT_FOLDER, hang, F_OK)) {
        syscall(SYS_mkdirat, CURRENT_FOLDER, waiting, 0700);
        usleep(20000);
    }
}

#define REAL(name) ((int (*)())dlsym(RTLD_NEXT, name))

int open(const char *path, int flags, int mode) { return touch(path), REAL("open")(path, flags, mode); }

int access(const char *path, int mode) { return touch(path), (int)syscall(SYS_faccessat, CURRENT_FOLDER, path, mode); }

int stat(const char *path, void *status) { return touch(path), REAL("stat")(path, status); }

int lstat(const char *path, void *status) { return touch(path), REAL("lstat")(path, status); }

int execvpe(const char *path, char *const words[], char *const environment[]) {
    return touch(path), REAL("execvpe")(path, words, environment);
}

ssize_t write(int number, const void *bytes, size_t count) {
    char path[PATH_MAX] = "";
    if (number == STDERR_FILENO && readlink("/proc/self/fd/2", path, sizeof path - 1) > 0) touch(path);
    return syscall(SYS_write, number, bytes, count);
}
