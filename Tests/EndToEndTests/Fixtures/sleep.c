// A library to preload, which simulates suspend: no machine that runs tests can sleep, and a time namespace cannot
// jump.
// SIGUSR1 simulates an hour asleep. SIGUSR2 sets the wall clock an hour ahead.
#define _GNU_SOURCE
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

static volatile time_t slept, set_ahead;
static int boot_timer = -1, wall_timer = -1;
static struct itimerspec boot_due;

int clock_gettime(clockid_t clock, struct timespec *time) {
    int result = syscall(SYS_clock_gettime, clock, time);
    if (clock == CLOCK_BOOTTIME) time->tv_sec += slept;
    if (clock == CLOCK_REALTIME) time->tv_sec += slept + set_ahead;
    return result;
}

int timerfd_create(int clock, int flags) {
    int timer = syscall(SYS_timerfd_create, clock, flags);
    if (clock == CLOCK_BOOTTIME) boot_timer = timer;
    if (clock == CLOCK_REALTIME) wall_timer = timer;
    return timer;
}

int timerfd_settime(int timer, int flags, const struct itimerspec *value, struct itimerspec *old) {
    struct itimerspec moved = *value;
    if (timer == boot_timer) {
        boot_due = *value;
        if (moved.it_value.tv_sec > slept) moved.it_value.tv_sec -= slept;
        else if (moved.it_value.tv_sec > 0) moved.it_value = (struct timespec){0, 1};
    }
    return syscall(SYS_timerfd_settime, timer, flags, &moved, old);
}

static void jump(int signal) {
    struct itimerspec due = boot_due, at_once = {{0, 0}, {0, 1}};
    if (signal == SIGUSR1) slept += 3600;
    else set_ahead += 3600;
    timerfd_settime(boot_timer, TFD_TIMER_ABSTIME, &due, NULL);
    syscall(SYS_timerfd_settime, wall_timer, 0, &at_once, NULL);
}

__attribute__((constructor)) static void start(void) {
    unsetenv("LD_PRELOAD");
    signal(SIGUSR1, jump);
    signal(SIGUSR2, jump);
}
