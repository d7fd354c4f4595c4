import Platform

package enum MountError: ExplainedError {
  case noDevice(cause: String)
  case noHelper
  case refused(FilePath)
  case notEmpty(FilePath)
  case notOwned(FilePath)
  case taken(FilePath)
  case alreadyMounted(FilePath)
  case notMounted(FilePath)
  case busy(FilePath)
  case changesLost(String)

  /// libfuse only says that a mount failed.
  static func diagnosing(_ path: FilePath) -> MountError {
    do { _ = try FilePath("/dev/fuse").open(.readWrite) } catch {
      return .noDevice(cause: Explanation(of: error).problem)
    }
    return Host.isInstalled("fusermount3") || FilePath("/usr/bin/fusermount3").exists
      ? .refused(path) : .noHelper
  }

  package var explanation: Explanation {
    switch self {
    case .noDevice(let cause):
      Explanation(
        .failed, "FUSE is not available: \(cause)",
        hint:
          "Install the package fuse3 and run 'sudo modprobe fuse'. A container needs --device /dev/fuse."
      )
    case .noHelper:
      Explanation(.failed, "fusermount3 is missing", hint: "Install the package fuse3.")
    case .refused(let path):
      Explanation(
        .failed, "the system refused to mount on \(path)",
        hint: "Try a folder in your home folder. A container needs the right to mount.")
    case .notEmpty(let path):
      Explanation(.failed, "\(path) is not empty", hint: "Choose an empty folder, or a new name.")
    case .notOwned(let path):
      Explanation(.failed, "\(path) belongs to another user", hint: "Choose a folder of your own.")
    case .taken(let path):
      Explanation(
        .failed, "another store is mounted on \(path)",
        hint: "Choose another folder, or unmount that one.")
    case .alreadyMounted(let path):
      Explanation(
        .failed, "the vault is already mounted on \(path)",
        hint: "Use that folder, or unmount it first.")
    case .notMounted(let path):
      Explanation(
        .failed, "no vault is mounted on \(path)",
        hint: "'findmnt -t fuse.mvault' lists those that are.")
    case .busy(let path):
      Explanation(
        .failed, "\(path) is in use",
        hint:
          "Close its files and leave it in your shells, or run 'mvault lock', which does not wait.")
    case .changesLost(let cause):
      Explanation(
        .failed, "the folder is unmounted, but some changes were not saved (\(cause))",
        hint: "The vault is as it was before them. Mend the cause, and make them again.")
    }
  }
}
