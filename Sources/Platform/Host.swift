import CLinux
import Glibc

/// This process and the machine that it runs on.
package enum Host {
  package static var userID: UInt32 { geteuid() }

  /// A variable of the environment. An empty one counts as unset.
  package static func variable(_ name: String) -> [UInt8]? {
    guard let value = getenv(name), value.pointee != 0 else { return nil }
    return bytes(ofCString: value)
  }

  package static func bytes(ofCString text: UnsafePointer<CChar>) -> [UInt8] {
    Array(UnsafeRawBufferPointer(start: text, count: strlen(text)))
  }

  /// A folder of the XDG Base Directory specification, which says to ignore relative values.
  package static func baseFolder(_ name: String) -> FilePath? {
    variable(name).flatMap { $0.first == FilePath.separator ? FilePath(bytes: $0) : nil }
  }

  package static var home: FilePath {
    baseFolder("HOME")
      ?? getpwuid(userID).map { FilePath(bytes: bytes(ofCString: $0.pointee.pw_dir)) } ?? "/"
  }

  package static var dataFolder: FilePath {
    baseFolder("XDG_DATA_HOME") ?? home.appending(".local/share")
  }

  package static var configFolder: FilePath {
    baseFolder("XDG_CONFIG_HOME") ?? home.appending(".config")
  }

  /// Whether a folder of the PATH has this program.
  package static func isInstalled(_ program: String) -> Bool {
    (variable("PATH") ?? []).split(separator: UInt8(ascii: ":")).contains {
      FilePath(bytes: Array($0)).appending(program).exists
    }
  }

  /// Keeps debuggers of the same user and core dumps away from this process's memory.
  package static func forbidDumps() {
    linux_forbid_dumps()
    // One byte, where that is allowed: unlike 0, it also stops a dump to a collecting program,
    // and it outlasts the start of another program by a child.
    for size: rlim_t in [1, 0] {
      var limit = rlimit(rlim_cur: size, rlim_max: size)
      if setrlimit(__rlimit_resource_t(RLIMIT_CORE.rawValue), &limit) == 0 { return }
    }
  }

  /// The memory that this process can take without being killed for it, where Linux says.
  package static var availableMemory: Int? {
    var limits = [number(in: "/proc/meminfo", after: "MemAvailable:").map { $0 << 10 }]
    // Under a control group the allocation succeeds, and its first use is fatal.
    let membership = lines(of: "/proc/self/cgroup").first { $0.hasPrefix("0::") }
    var group = (membership?.dropFirst(3) ?? "").split(separator: "/")
    while true {
      limits.append(number(in: "/sys/fs/cgroup/\(group.joined(separator: "/"))/memory.max"))
      if group.popLast() == nil { return limits.compactMap { $0 }.min() }
    }
  }

  /// The lines of a small system file. None if it cannot be read.
  package static func lines(of path: FilePath) -> [Substring] {
    let bytes = (try? path.open().readBytes(upTo: 1 << 18)) ?? []
    return String(decoding: bytes, as: UTF8.self).split(separator: "\n")
  }

  private static func number(in path: FilePath, after label: String = "") -> Int? {
    lines(of: path).first { $0.hasPrefix(label) }?
      .split(separator: " ").lazy.compactMap { Int($0) }.first
  }
}
