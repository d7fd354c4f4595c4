// libfuse3's types. The library itself is loaded at first use, so nothing here links to it.
#define FUSE_USE_VERSION 35
#include <fuse3/fuse_lowlevel.h>
#include <sys/ioctl.h>
#include <sys/mount.h>

static inline const char *fuse_library_name(void) {
  return FUSE_MINOR_VERSION >= 17 ? "libfuse3.so.4" : "libfuse3.so.3";
}

// Later headers make this one a macro, and keep the symbol.
typedef struct fuse_session *(*fuse_session_new_f)(
    struct fuse_args *, const struct fuse_lowlevel_ops *, size_t, void *);

#define TYPE_OF(name) typedef __typeof__(name) *name##_f
TYPE_OF(fuse_session_mount);
TYPE_OF(fuse_session_unmount);
TYPE_OF(fuse_session_destroy);
TYPE_OF(fuse_session_fd);
TYPE_OF(fuse_session_process_buf);
TYPE_OF(fuse_req_userdata);
TYPE_OF(fuse_req_ctx);
TYPE_OF(fuse_reply_err);
TYPE_OF(fuse_reply_none);
TYPE_OF(fuse_reply_entry);
TYPE_OF(fuse_reply_create);
TYPE_OF(fuse_reply_attr);
TYPE_OF(fuse_reply_readlink);
TYPE_OF(fuse_reply_open);
TYPE_OF(fuse_reply_write);
TYPE_OF(fuse_reply_buf);
TYPE_OF(fuse_reply_statfs);
TYPE_OF(fuse_reply_lseek);
TYPE_OF(fuse_add_direntry_plus);
TYPE_OF(fuse_lowlevel_notify_inval_inode);
TYPE_OF(fuse_lowlevel_notify_inval_entry);
TYPE_OF(fuse_opt_free_args);
#undef TYPE_OF

// FS_IOC_GETFLAGS, FS_IOC_SETFLAGS and FS_IMMUTABLE_FL, whose header clashes with sys/mount.h.
static inline int linux_set_immutable(int fd, int on) {
  int flags;
  if (ioctl(fd, _IOR('f', 1, long), &flags) != 0) return -1;
  flags = on ? flags | 0x10 : flags & ~0x10;
  return ioctl(fd, _IOW('f', 2, long), &flags);
}
