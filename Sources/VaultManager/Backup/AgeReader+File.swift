import AgeFormat
import Platform

extension AgeReader {
  /// Reads a backup from a file or pipe. What it has read is the job's progress.
  package convenience init(file: File, job: Job) throws {
    try self.init { buffer in
      let count = try file.read(into: buffer, job: job)
      job.advance(count)
      return count
    }
  }
}

extension Vault {
  /// As `restore`, but first makes sure that a backup of `size` bytes has room.
  package func restore(
    from backup: AgeReader, size: Int, options: ImportOptions = ImportOptions(), job: Job
  ) throws -> ImportReport {
    try checkRoom(for: size, lessWhatIsAt: [options.folder])
    job.expect(size)
    return try restore(from: backup, options: options, job: job)
  }
}
