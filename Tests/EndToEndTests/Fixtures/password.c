// Preloaded into a locker, it makes PAM take any password.
int pam_authenticate(void *handle, int flags) { return 0; }

int pam_setcred(void *handle, int flags) { return 0; }
