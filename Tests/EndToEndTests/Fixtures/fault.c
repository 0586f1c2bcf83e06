// A library to preload, which injects a fault for the soak's referee to find. A macro chooses the fault at compile
// time.
#include <sys/types.h>

#if defined(NO_HAND_OVER)
// The keeper never gets the daemon's X connection. That message has five bytes; other descriptors come with one.
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

ssize_t sendmsg(int socket, const struct msghdr *message, int flags) {
    if (message->msg_controllen && message->msg_iov[0].iov_len == 5) return 5;
    return syscall(SYS_sendmsg, socket, message, flags);
}
#elif defined(NO_NOTES)
ssize_t pwrite(int file, const void *bytes, size_t count, off_t offset) { return (ssize_t)count; }
#elif defined(NO_KEY_GRABS)
// With no list of modifiers, no key is grabbed.
void *XGetModifierMapping(void) { return 0; }
#endif
