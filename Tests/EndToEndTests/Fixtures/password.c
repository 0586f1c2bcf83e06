// A library to preload into a locker, which makes PAM accept any password.
int pam_authenticate(void *handle, int flags) { return 0; }

int pam_setcred(void *handle, int flags) { return 0; }
