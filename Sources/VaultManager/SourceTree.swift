import Platform
import VaultStorage

/// A file, folder or link on this machine, as a walk found it.
struct SourceEntry: Sendable {
  let path: FilePath
  let name: [UInt8]
  /// 0 for a path that the user named.
  let depth: Int
  let status: Result<FileStatus, any Error>

  var fileSize: Int { (try? status.get()).map { $0.kind == .file ? $0.size : 0 } ?? 0 }
}

/// Walks trees in byte order, each folder before its contents. It follows no link.
struct SourceTree {
  let roots: [(path: FilePath, name: [UInt8])]
  let depthLimit: Int
  /// Throws for what must be left out.
  let admit: (FileStatus) throws -> Void
  let job: Job

  func walk(_ visit: (SourceEntry) throws -> Void) throws {
    for (path, name) in roots {
      try walk(path, name: name, depth: 0, status: Result { try path.status() }, visit)
    }
  }

  private func walk(
    _ path: FilePath, name: [UInt8], depth: Int, status: Result<FileStatus, any Error>,
    _ visit: (SourceEntry) throws -> Void
  ) throws {
    try job.check()
    var folder: (file: File, names: [[UInt8]])?
    let checked = Result { () throws -> FileStatus in
      let status = try status.get()
      try admit(status)
      guard depth < depthLimit else { throw ItemError.tooDeep }
      guard status.size <= Limits.itemSize else { throw ItemError.tooLarge }
      guard [.file, .folder, .link].contains(status.kind) else {
        throw ItemError.unsupportedKind("\(status.kind)")
      }
      try VaultPath.check(name: name)
      if status.kind == .folder {
        let file = try path.open([.folder, .notThroughLink])
        folder = (file, try file.names())
      }
      return status
    }
    try visit(SourceEntry(path: path, name: name, depth: depth, status: checked))
    guard let (file, names) = folder else { return }
    for name in names {
      let child = path.appending(name)
      // Asking the open folder is faster, but only the whole path makes a useful error.
      let status = Result {
        try (try? FilePath(bytes: name, base: file).status()) ?? child.status()
      }
      try walk(child, name: name, depth: depth + 1, status: status, visit)
    }
  }
}

/// A file that must stay as the walk found it while it is read.
struct SourceFile: ContentSource {
  let path: FilePath
  let status: FileStatus

  static func open(_ path: FilePath) throws -> File {
    try path.open([.notThroughLink, .withoutWaiting])
  }

  func withReader(_ body: (Read) throws -> Void) throws {
    let file = try Self.open(path)
    try body { buffer, offset in
      guard try file.read(into: buffer, at: offset) == buffer.count else {
        throw ItemError.changedWhileRead
      }
    }
    guard try file.status().isUnchanged(since: status) else { throw ItemError.changedWhileRead }
  }
}
