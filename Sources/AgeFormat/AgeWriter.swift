import CryptoLayer
import Platform

/// Encrypts a stream to an age file, on all cores. One thread feeds it, and must `close` it.
package final class AgeWriter {
  package typealias Output = (UnsafeRawBufferPointer) throws -> Void

  private final class Batch {
    static let chunks = 16

    let cipher: ChaChaPoly
    let buffer: PageBuffer

    init(key: SecureBytes) throws {
      (cipher, buffer) = (
        ChaChaPoly(key: key), try PageBuffer(count: Self.chunks * AgePayload.sealedChunkSize)
      )
    }
  }

  private let output: Output
  private let pool: WorkerPool<Batch>
  private let turnstile = Turnstile()
  private var worker: WorkerPool<Batch>.Worker
  private var batchNumber = 0
  /// The plaintext in the current batch.
  private var filled = 0

  /// `output` is called in order, from any thread.
  package init(lock: AgeLock, output: @escaping Output) throws {
    let (fileKey, nonce) = (
      SecureBytes(randomCount: Stanza.fileKeySize), Random.bytes(AgePayload.nonceSize)
    )
    try (AgeHeader.encode(lock.wrap(fileKey), fileKey: fileKey) + nonce).withUnsafeBytes(output)
    let key = AgePayload.key(from: fileKey, nonce: nonce)
    (self.output, pool) = (output, WorkerPool { try Batch(key: key) })
    worker = try pool.acquire()
  }

  package func write(_ bytes: UnsafeRawBufferPointer) throws {
    var done = 0
    while done < bytes.count {
      // Only now is it known that the full batch is not the last.
      if filled == Batch.chunks * AgePayload.chunkSize {
        let next = try pool.acquire()
        submit(isLast: false)
        worker = next
      }
      let (chunk, offset) = filled.quotientAndRemainder(dividingBy: AgePayload.chunkSize)
      let count = min(bytes.count - done, AgePayload.chunkSize - offset)
      worker.scratch.buffer[Range(start: chunk * AgePayload.sealedChunkSize + offset, count: count)]
        .copyMemory(from: bytes.part(Range(start: done, count: count)))
      (done, filled) = (done + count, filled + count)
    }
  }

  /// Marks the file as whole. Without this call, no reader takes it for that.
  package func finish() throws {
    submit(isLast: true)
    try pool.drain()
  }

  package func close() { pool.close() }

  private func submit(isLast: Bool) {
    let chunks = max(1, filled.dividedRoundingUp(by: AgePayload.chunkSize))
    let end = filled + chunks * ChaChaPoly.tagSize
    pool.start(worker) { [batchNumber, turnstile, output] batch in
      for chunk in 0..<chunks {
        let box = Range(
          start: chunk * AgePayload.sealedChunkSize, count: AgePayload.sealedChunkSize
        ).clamped(to: 0..<end)
        let nonce = AgePayload.nonce(
          ofChunk: batchNumber * Batch.chunks + chunk, isLast: isLast && chunk == chunks - 1)
        batch.cipher.seal(batch.buffer[box], nonce: nonce)
      }
      try turnstile.pass(batchNumber) { try output(batch.buffer[0..<end].readOnly) }
    }
    (batchNumber, filled) = (batchNumber + 1, 0)
  }
}
