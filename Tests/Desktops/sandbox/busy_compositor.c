/* Preloaded into every program of the sandbox. If /tmp/busy-compositor exists, Cinnamon renames it and pauses when it
 * next finds a new window in the middle of a frame, which an odd counter means. On a busy machine the scheduler causes
 * such a pause, but only rarely. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    int high;
    unsigned low;
} Value;

int XSyncQueryCounter(void *display, unsigned long counter, Value *value) {
    int (*query)(void *, unsigned long, Value *) = dlsym(dlopen("libXext.so.6", RTLD_LAZY), "XSyncQueryCounter");
    int status = query(display, counter, value);
    int is_cinnamon = strcmp(program_invocation_short_name, "cinnamon") == 0;
    /* The server's own counters, such as the idle time, have the lowest ids. */
    int is_in_frame = status && counter > 0xffff && value->low % 2 == 1;
    if (is_cinnamon && is_in_frame && rename("/tmp/busy-compositor", "/tmp/paused-compositor") == 0) sleep(2);
    return status;
}
