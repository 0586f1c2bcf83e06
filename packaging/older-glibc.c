// The static libraries of Swift and GCC use three functions that came with glibc 2.35 and 2.36. With these in their place,
// the programs run on glibc 2.34, which RHEL 9 has.

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/random.h>

#define HIDDEN __attribute__((visibility("hidden")))

// For std::random_device.
HIDDEN uint32_t arc4random(void) {
    uint32_t number;
    if (getentropy(&number, sizeof number) != 0) abort();
    return number;
}

// The squares of two floats fit a double.
HIDDEN float hypotf(float x, float y) {
    return isinf(x) || isinf(y) ? INFINITY : (float)sqrt((double)x * x + (double)y * y);
}

// The unwinder of C++ exceptions asks this where a frame's tables are. Neither Swift nor its runtime catches an exception,
// so one ends the program whether or not the frames are found.
HIDDEN int _dl_find_object(void *address, void *result) {
    (void)address;
    (void)result;
    return -1;
}
