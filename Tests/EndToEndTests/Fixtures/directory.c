// A library to preload, which simulates a directory service that never answers.
#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

struct passwd *getpwuid(uid_t uid) {
    for (;;) pause();
}

int getpwuid_r(uid_t uid, struct passwd *entry, char *buffer, size_t size, struct passwd **found) {
    for (;;) pause();
}

__attribute__((constructor)) static void start(void) { unsetenv("LD_PRELOAD"); }
