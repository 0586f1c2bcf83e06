// A lock command that only appends the time at which it started to ~/stamps.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

int main(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    FILE *file = chdir(getenv("HOME")) == 0 ? fopen("stamps", "a") : NULL;
    return !file || fprintf(file, "%ld.%09ld\n", now.tv_sec, now.tv_nsec) < 0;
}
