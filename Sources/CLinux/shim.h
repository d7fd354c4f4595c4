// Linux calls that Swift's Glibc module hides: GNU extensions, variadic functions and macros.
#include <fcntl.h>
#include <linux/magic.h>
#include <malloc.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

char *strptime(const char *text, const char *format, struct tm *time);
void *memmem(const void *haystack, size_t size, const void *needle, size_t length);

static const int linux_o_direct = __O_DIRECT;
static const int linux_o_path = __O_PATH;

static inline int linux_fallocate(int fd, long offset, long length) {
  return syscall(SYS_fallocate, fd, 0, offset, length);
}

static inline int linux_rename_noreplace(int from_fd, const char *from, int to_fd, const char *to) {
  return syscall(SYS_renameat2, from_fd, from, to_fd, to, 1 /* RENAME_NOREPLACE */);
}

static inline void linux_start_writeback(int fd) {
  syscall(SYS_sync_file_range, fd, 0L, 0L, 2 /* SYNC_FILE_RANGE_WRITE */);
}

static inline int linux_syncfs(int fd) { return syscall(SYS_syncfs, fd); }

static inline long linux_getdents(int fd, void *buffer, size_t count) {
  return syscall(SYS_getdents64, fd, buffer, count);
}

static inline int linux_memory_file(void) {
  return syscall(SYS_memfd_create, "mvault", 1 /* MFD_CLOEXEC */);
}

static inline int linux_peer_user(int fd, unsigned *user) {
  struct { int pid; unsigned uid, gid; } peer;
  socklen_t size = sizeof peer;
  int result = getsockopt(fd, SOL_SOCKET, 17 /* SO_PEERCRED */, &peer, &size);
  *user = peer.uid;
  return result;
}

static inline int linux_accept(int fd) { return syscall(SYS_accept4, fd, 0, 0, SOCK_CLOEXEC); }

static inline int linux_forbid_dumps(void) { return prctl(PR_SET_DUMPABLE, 0, 0, 0, 0); }

static inline int linux_window_size(int fd, struct winsize *size) {
  return ioctl(fd, TIOCGWINSZ, size);
}

static inline _Bool linux_is_tmpfs(int fd) {
  struct statfs status;
  return fstatfs(fd, &status) == 0 && status.f_type == TMPFS_MAGIC;
}
