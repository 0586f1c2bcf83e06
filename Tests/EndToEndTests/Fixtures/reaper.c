// Runs a shell command and reaps its orphans, as a session manager does.
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **words) {
    if (count != 2 || prctl(PR_SET_CHILD_SUBREAPER, 1)) return 1;
    if (!fork()) return execl("/bin/sh", "sh", "-c", words[1], NULL);
    while (wait(NULL) > 0) continue;
}
