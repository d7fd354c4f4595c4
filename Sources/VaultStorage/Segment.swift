import CryptoLayer
import Platform
import Synchronization

/// Content that can be read from any offset, by several threads at once.
package protocol ContentSource: Sendable {
  typealias Read = (_ buffer: UnsafeMutableRawBufferPointer, _ offset: Int) throws -> Void

  /// Lends `body` a function that fills a whole buffer or throws.
  func withReader(_ body: (Read) throws -> Void) throws
}

/// Content on its way into a lane. It is complete once its writer has flushed.
///
/// Unchecked: only the feeding thread touches `slices` and `length`.
package final class StagedContent: @unchecked Sendable {
  package internal(set) var slices: [Slice] = []
  package internal(set) var length = 0
  fileprivate let sourceFailure = Mutex<(any Error)?>(nil)

  /// Why the source could not be read. If it is set, the slices hold nothing of use.
  package var failure: (any Error)? { sourceFailure.withLock { $0 } }
}

/// Runs that are laid out together in one worker's buffer, and go to disk in one write.
struct Segment {
  struct Entry {
    let content: StagedContent
    let position: Int
    /// Its address counts from the start of the segment.
    let run: Run
    /// Nil if the plaintext is in the buffer already.
    let source: (any ContentSource)?
  }

  let worker: WorkerPool<RowScratch>.Worker
  /// Where in the worker's buffer it starts: where the vault's sectors start in a new row.
  let origin: Int
  /// Nil if it goes into a row that is yet to be appended.
  let sectors: Range<Int>?
  var entries: [Entry] = []
  private(set) var usedBytes = 0

  init(worker: WorkerPool<RowScratch>.Worker, origin: Int, sectors: Range<Int>?) {
    (self.worker, self.origin, self.sectors) = (worker, origin, sectors)
  }

  /// Where the next run would start and how long it could be, if that is worth a run. A run of
  /// several chunks has its sectors to itself, so one chunk can be overwritten without the rest.
  func room(for wanted: Int) -> (start: Int, length: Int)? {
    let start =
      wanted > Layout.chunkSize ? usedBytes.roundedUp(toMultipleOf: Layout.sectorSize) : usedBytes
    let capacity = (sectors?.count ?? Layout.slotSectors) * Layout.sectorSize
    let length = min(wanted, Layout.runLength(fitting: capacity - start))
    return length >= min(wanted, Layout.chunkSize) ? (start, length) : nil
  }

  mutating func append(_ entry: Entry) {
    entries.append(entry)
    usedBytes = entry.run.address + Layout.sealedSize(ofRun: entry.run.length)
    if entry.run.length > Layout.chunkSize {
      usedBytes = usedBytes.roundedUp(toMultipleOf: Layout.sectorSize)
    }
  }

  /// Reads a run's plaintext into its place, and returns how much there was.
  func fill(_ run: Run, reading read: (UnsafeMutableRawBufferPointer) throws -> Int) rethrows -> Int
  {
    var length = 0
    for index in Run.chunks(holding: 0..<run.length) {
      let buffer = buffer(forChunk: index, of: run)
      let count = try read(buffer)
      length += count
      if count < buffer.count { break }
    }
    return length
  }

  /// Where in the buffer a chunk of the run is sealed, in place.
  private func buffer(forChunk index: Int, of run: Run) -> UnsafeMutableRawBufferPointer {
    worker.scratch.buffer[
      Range(start: start(ofChunk: index, of: run), count: run.plaintext(ofChunk: index).count)]
  }

  /// Seals the runs, makes all between them random, and returns the whole sectors that they fill.
  func seal(job: Job) -> Range<Int> {
    let (cipher, buffer) = (worker.scratch.cipher, worker.scratch.buffer)
    var sealedEnd = origin
    for entry in entries {
      do {
        if let source = entry.source {
          try source.withReader { read in try seal(entry, reading: read) }
        } else {
          try seal(entry) { _, _ in }
        }
      } catch {
        // The run becomes part of the next gap, so no plaintext is left in its place.
        entry.content.sourceFailure.withLock { $0 = error }
        continue
      }
      let start = origin + entry.run.address
      if sealedEnd < start { cipher.scramble(buffer[sealedEnd..<start]) }
      sealedEnd = start + Layout.sealedSize(ofRun: entry.run.length)
    }
    let end = origin + usedBytes.roundedUp(toMultipleOf: Layout.sectorSize)
    cipher.scramble(buffer[sealedEnd..<end])
    job.advance(entries.reduce(0) { $0 + $1.run.length })
    return origin..<end
  }

  private func start(ofChunk index: Int, of run: Run) -> Int {
    origin + run.address + index * Layout.sealedChunkSize
  }

  /// Reads and seals a chunk at a time, while it is in the processor's cache.
  private func seal(_ entry: Entry, reading read: ContentSource.Read) throws {
    for index in Run.chunks(holding: 0..<entry.run.length) {
      let chunk = buffer(forChunk: index, of: entry.run)
      try read(chunk, entry.position + index * Layout.chunkSize)
      let tag = Range(
        start: start(ofChunk: index, of: entry.run) + chunk.count, count: BulkCipher.tagSize)
      worker.scratch.cipher.seal(
        chunk.readOnly, into: chunk, tag: worker.scratch.buffer[tag], key: entry.run.key,
        nonce: index)
    }
  }
}
