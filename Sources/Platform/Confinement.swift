import CConfine
import Glibc

/// Takes from this process, for good, all that a parser of outside files does not need.
///
/// Landlock leaves it the system's programs, libraries and fonts to read, and nothing to write.
/// A seccomp list leaves it no socket, no new process and no way to reach another one.
package enum Confinement {
  package struct Unavailable: ExplainedError {
    package init() {}

    package var explanation: Explanation {
      Explanation(
        .failed, "this kernel has no Landlock, and mvault opens no file without its sandbox",
        hint: "Use Linux 5.13 or later, with 'landlock' in the lsm= boot option.")
    }
  }

  private static let readableFolders: [FilePath] = [
    "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/share", "/usr/local/bin", "/usr/local/lib",
    "/usr/local/share", "/lib", "/lib64", "/etc/fonts", "/var/cache/fontconfig",
    "/sys/devices/system/cpu",
  ]
  private static let readableFiles: [FilePath] = [
    "/etc/ld.so.cache", "/proc/cpuinfo", "/dev/null", "/dev/urandom",
  ]

  private static let allowedCalls = """
    read readv pread64 write writev pwrite64 lseek close open openat stat lstat fstat newfstatat
    statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents64 getcwd dup dup2
    dup3 pipe pipe2 eventfd2 poll ppoll select pselect6 recvmsg sendto fadvise64 ftruncate brk mmap
    munmap mremap mprotect madvise futex set_robust_list set_tid_address rseq sched_yield
    sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_min
    sched_get_priority_max get_mempolicy getcpu rt_sigaction rt_sigprocmask rt_sigreturn
    sigaltstack restart_syscall nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday
    time times getrusage getrlimit getrandom getpid getppid gettid getuid geteuid getgid getegid
    uname sysinfo arch_prctl execve exit exit_group
    """

  package static var isAvailable: Bool { Landlock.version >= 1 }

  /// Call this before any other thread starts. `memory` caps the address space, and the size of
  /// each memory file that the process was given.
  package static func enter(memory: Int) throws {
    try systemCall("confine", "a reader", linux_die_with_parent)
    for (resource, most) in [(RLIMIT_AS, memory), (RLIMIT_FSIZE, memory)] {
      var limit = rlimit()
      getrlimit(__rlimit_resource_t(resource.rawValue), &limit)
      limit.rlim_max = min(limit.rlim_max, rlim_t(most))
      limit.rlim_cur = limit.rlim_max
      try systemCall("limit", "a reader") {
        setrlimit(__rlimit_resource_t(resource.rawValue), &limit)
      }
    }
    // When memory runs out, a reader should go before anything of the user's does.
    try? FilePath("/proc/self/oom_score_adj").open(.readWrite).write(Array("1000".utf8))
    guard isAvailable else { throw Unavailable() }
    try Landlock.giveUp(
      .all,
      except: readableFolders.map { ($0, [.execute, .readFile, .readFolder]) }
        + readableFiles.map { ($0, .readFile) })
    try systemCall("confine", "a reader", linux_drop_capabilities)
    try restrictCalls()
  }

  private static func restrictCalls() throws {
    let filter = try CallFilter()
    for name in allowedCalls.split(whereSeparator: \.isWhitespace) {
      try filter.allow(String(name))
    }
    let newThread = 0x10000
    try filter.allow("clone", ifArgument: 0, masked: newThread, is: newThread)
    try filter.allow("tgkill", ifArgument: 0, is: Int(getpid()))
    try filter.allow("prlimit64", ifArgument: 0, is: 0)
    // Not F_SETOWN, which would have the kernel signal another process.
    for command in [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL] {
      try filter.allow("fcntl", ifArgument: 1, is: Int(command))
    }
    try filter.load()
  }
}

/// A list of system calls, compiled by libseccomp. Any other call fails as if it did not exist.
private struct CallFilter {
  private typealias Add =
    @convention(c) (OpaquePointer, UInt32, Int32, UInt32, UnsafeRawPointer) -> Int32

  private let library: SharedLibrary
  private let context: OpaquePointer

  init() throws {
    library = try SharedLibrary("libseccomp.so.2", package: "libseccomp2")
    let make: @convention(c) (UInt32) -> OpaquePointer? = try library.symbol("seccomp_init")
    guard let context = make(0x0005_0000 | UInt32(ENOSYS)) else { throw Self.failure(-EINVAL) }
    self.context = context
  }

  func allow(_ name: String, ifArgument index: Int? = nil, masked mask: Int = -1, is value: Int = 0)
    throws
  {
    let resolve: @convention(c) (UnsafePointer<CChar>) -> Int32 = try library.symbol(
      "seccomp_syscall_resolve_name")
    let number = resolve(name)
    // This architecture has no such call.
    guard number >= 0 else { return }
    // A struct scmp_arg_cmp, whose comparison is SCMP_CMP_MASKED_EQ.
    let condition = [(index ?? 0) | 7 << 32, mask, value]
    let add: Add = try library.symbol("seccomp_rule_add_array")
    let status = add(context, 0x7FFF_0000, number, index == nil ? 0 : 1, condition)
    guard status == 0 else { throw Self.failure(status) }
  }

  func load() throws {
    let load: @convention(c) (OpaquePointer) -> Int32 = try library.symbol("seccomp_load")
    let status = load(context)
    guard status == 0 else { throw Self.failure(status) }
  }

  private static func failure(_ status: Int32) -> SystemError {
    SystemError(code: -status, operation: "filter the system calls of", subject: "a reader")
  }
}
