import Platform

extension Volume {
  /// Reads both copies of everything, and replaces each bad one if the store can be written.
  /// Returns how many structures had lost one copy, and how many blocks have lost both.
  package func checkMetadata(job: Job) throws -> (weakened: Int, lost: Int) {
    var report = (weakened: 0, lost: 0)
    // Undoes nothing after a commit, and the rewrites after a failure.
    defer { rollBack() }
    for tree in [catalog, allocator.usage] {
      var weakNodes: [BlockTree.Node] = []
      try tree.forEachBlock { node, pointer in
        try job.check()
        let sound = (0...1).count {
          (try? pointer.read(copy: $0, from: lane, cipher: cipher)) != nil
        }
        if sound == 1 { weakNodes.append(node) }
        if sound == 0 { report.lost += 1 }
        return sound > 0
      }
      report.weakened += weakNodes.count
      if lane.file.isWritable { try weakNodes.forEach(tree.rewrite) }
    }
    let roots = try Root.copies(in: lane.file, at: lane.home, masterKey: masterKey)
    report.weakened += 2 - roots.count { $0.generation == root.generation }
    guard lane.file.isWritable else { return report }
    // A lost block of the usage map makes every commit unsafe, and so fails it.
    if report.weakened > 0 {
      do { try commit(mayUseHeadroom: true) } catch _ where report.lost > 0 {}
    }
    report.weakened += try lane.pair.mendStamps() + lane.file.writeHeaders()
    return report
  }
}
