// The calls by which a process gives up its rights, which are variadic or have no wrapper.
#include <linux/capability.h>
#include <linux/landlock.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static inline int landlock_version(void) {
  return syscall(SYS_landlock_create_ruleset, 0, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

static inline int landlock_new_rules(__u64 forbidden) {
  struct landlock_ruleset_attr rules = {.handled_access_fs = forbidden};
  return syscall(SYS_landlock_create_ruleset, &rules, sizeof rules, 0);
}

static inline int landlock_allow(int rules, int path, __u64 access) {
  struct landlock_path_beneath_attr rule = {.allowed_access = access, .parent_fd = path};
  return syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

static inline int landlock_enforce(int rules) {
  return syscall(SYS_landlock_restrict_self, rules, 0);
}

static inline int linux_drop_capabilities(void) {
  struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
  struct __user_cap_data_struct none[2] = {{0}};
  return syscall(SYS_capset, &header, none);
}

static inline int linux_forbid_new_privileges(void) {
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
}

static inline int linux_die_with_parent(void) { return prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0); }
