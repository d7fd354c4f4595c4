import CFuse
import Glibc
import Platform

/// This user's mounted vaults, as the kernel lists them.
package enum MountTable {
  /// Takes away the folders of agents that were killed, on which every call fails.
  package static func clearDead() {
    for path in paths() where isDead(path) { try? detach(path, evenIfBusy: true) }
  }

  /// Commits what was written, then unmounts. The vault stays open.
  package static func unmount(_ wanted: FilePath) throws {
    let path = try wanted.resolved()
    guard holds(path) else {
      guard MountPoint.release(path) else { throw MountError.notMounted(path) }
      return
    }
    let isDead = isDead(path)
    let synced = Result { if !isDead { try path.open(.folder).sync() } }
    try detach(path, evenIfBusy: isDead)
    MountPoint.release(path)
    if case .failure(let error) = synced {
      throw MountError.changesLost(Explanation(of: error).problem)
    }
  }

  static func holds(_ path: FilePath) -> Bool { paths().contains { $0.bytes == path.bytes } }

  private static func paths() -> [FilePath] {
    let file = try? FilePath("/proc/self/mounts").open()
    var table: [UInt8] = []
    while let part = try? file?.readBytes(upTo: 1 << 16), !part.isEmpty { table += part }
    return table.split(separator: UInt8(ascii: "\n")).compactMap { line in
      let fields = line.split(separator: UInt8(ascii: " "))
      guard fields.count > 3, fields[2].elementsEqual("fuse.mvault".utf8),
        fields[3].split(separator: UInt8(ascii: ",")).contains(where: {
          $0.elementsEqual("user_id=\(Host.userID)".utf8)
        })
      else { return nil }
      return FilePath(bytes: unescaped(fields[1]))
    }
  }

  /// The kernel writes white space and backslashes as three octal digits.
  private static func unescaped(_ field: ArraySlice<UInt8>) -> [UInt8] {
    let parts = field.split(separator: UInt8(ascii: "\\"), omittingEmptySubsequences: false)
    return parts.dropFirst().reduce(Array(parts[0])) { text, part in
      text + [UInt8(String(decoding: part.prefix(3), as: UTF8.self), radix: 8) ?? 0]
        + part.dropFirst(3)
    }
  }

  private static func isDead(_ path: FilePath) -> Bool {
    var status = statvfs()
    return statvfs(path.bytes.asCString, &status) != 0 && [ENOTCONN, ECONNABORTED].contains(errno)
  }

  private static func detach(_ path: FilePath, evenIfBusy: Bool) throws {
    if umount2(path.bytes.asCString, Int32(UMOUNT_NOFOLLOW | (evenIfBusy ? MNT_DETACH : 0))) == 0 {
      return
    }
    if errno == EPERM {
      let words =
        ["fusermount3", evenIfBusy ? "-uqz" : "-uq", "--"].map { strdup($0.utf8.asCString) } + [
          strdup(path.bytes.asCString)
        ]
      defer { for word in words { free(word) } }
      var child = pid_t()
      guard posix_spawnp(&child, "fusermount3", nil, nil, words + [nil], environ) == 0 else {
        throw MountError.noHelper
      }
      try systemCall("wait for", "fusermount3") { waitpid(child, nil, 0) }
    }
    guard !holds(path) else { throw MountError.busy(path) }
  }
}
