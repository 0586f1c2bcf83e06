// Runs a program as if on Linux before 6.15: PIDFD_GET_INFO fails for the program and all its descendants.
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// An ioctl's low 16 bits are its family and its number, whatever the size of its argument.
#define GET_INFO 0xff0b

int main(int count, char **words) {
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ioctl, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[1])),
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, 0xffff),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, GET_INFO, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOTTY),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
    // Without CAP_SYS_ADMIN a filter needs no_new_privs. That is the second choice, because it switches setgid off.
    int error = prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
    if (error && !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)) error = prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
    if (count > 1 && !error) execvp(words[1], words + 1);
    perror("old_kernel");
    return 1;
}
