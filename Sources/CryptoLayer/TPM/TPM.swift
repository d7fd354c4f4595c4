import CTSS
import Glibc
import Platform

/// A connection to a TPM 2.0, for one thread. Whatever it loads into the chip goes with it.
///
/// It stores nothing in the chip, and never uses the lockout hierarchy.
final class TPM {
  /// A response code other than success.
  private struct Failure: Error {
    let code: TSS2_RC

    /// The code without the number of the handle, session or parameter at fault. Nil unless it
    /// comes from the chip, or from a resource manager that speaks for it.
    var cause: TSS2_RC? {
      guard [0, 11, 12].contains(code >> 16) else { return nil }
      return code & 0x80 == 0 ? code & 0xFFF : code & 0xBF
    }
  }

  static let digestSize = 32
  /// Where the TCG's provisioning guidance puts a storage key that needs no owner password.
  private static let sharedParent: TPM2_HANDLE = 0x8100_0001
  /// The chip is testing itself, or other programs have taken its few slots.
  private static let passingCauses = [
    tpm2_rc_retry, tpm2_rc_yielded, tpm2_rc_testing, tpm2_rc_nv_rate, tpm2_rc_object_memory,
    tpm2_rc_session_memory, tpm2_rc_session_handles,
  ]
  private static let patience = Duration.seconds(5)

  private let tss: TSS
  private let address: String
  private var link: OpaquePointer?
  private var context: OpaquePointer?
  private var loaded: [ESYS_TR] = []
  private let (none, password) = (ESYS_TR(ESYS_TR_NONE), ESYS_TR(ESYS_TR_PASSWORD))
  private var parent = ESYS_TR(ESYS_TR_NONE)
  private var session = ESYS_TR(ESYS_TR_NONE)
  private var key = ESYS_TR(ESYS_TR_NONE)

  /// `address` is a TCTI, such as "device:/dev/tpmrm0".
  init(at address: String) throws {
    self.address = address
    do { tss = try TSS.shared.get() } catch { throw DeviceError.tpm(address, .noLibrary) }
    guard tss.connect(address, &link) == 0, tss.initialize(&context, link, nil) == 0 else {
      let device =
        address.hasPrefix("device:") ? FilePath(String(address.dropFirst("device:".count))) : nil
      let isForbidden = device.map { $0.exists && access($0.bytes.asCString, R_OK | W_OK) != 0 }
      throw DeviceError.tpm(address, isForbidden == true ? .forbidden : .absent)
    }
  }

  deinit {
    for handle in loaded.reversed() { _ = tss.flush(context, handle) }
    if context != nil { tss.finalize(&context) }
    if link != nil { tss.disconnect(&link) }
  }

  /// Starts a session that only the holder of the chip's storage key can read, and returns that
  /// key's public area. With `pinned`, it sends nothing more unless the key is that one.
  @discardableResult
  func startSession(pinned: [UInt8]?) throws -> [UInt8] {
    try explaining {
      let parentArea = try findParent(pinned: pinned)
      var cipher = TPMTemplate.aes
      session = try loading {
        tss.startSession(
          context, parent, none, none, none, none, nil, TPM2_SE_HMAC, &cipher, TPM2_ALG_SHA256, &$0)
      }
      let both = TPMA_SESSION_DECRYPT | TPMA_SESSION_ENCRYPT | TPMA_SESSION_CONTINUESESSION
      try call { tss.setAttributes(context, session, both, 0xFF) }
      return parentArea
    }
  }

  /// A new HMAC key, wrapped so that only this chip can load it.
  func createKey() throws -> (publicArea: [UInt8], wrapped: [UInt8]) {
    var (secret, template, pcrs) = (
      TPM2B_SENSITIVE_CREATE(), TPMTemplate.hmac, TPML_PCR_SELECTION()
    )
    var (wrapped, area): (UnsafeMutablePointer<TPM2B_PRIVATE>?, UnsafeMutablePointer<TPM2B_PUBLIC>?)
    defer { [UnsafeMutableRawPointer(wrapped), UnsafeMutableRawPointer(area)].forEach(free) }
    try explaining {
      try call {
        tss.create(
          context, parent, session, none, none, &secret, &template, nil, &pcrs, &wrapped, &area,
          nil, nil, nil)
      }
    }
    guard let area = area?.pointee, let wrapped = wrapped?.pointee else { throw MalformedRecord() }
    return (
      try TSS.encode(area, with: tss.encodePublic), try TSS.encode(wrapped, with: tss.encodePrivate)
    )
  }

  func loadKey(publicArea: [UInt8], wrapped wrappedBytes: [UInt8]) throws {
    var (area, wrapped) = (TPM2B_PUBLIC(), TPM2B_PRIVATE())
    try TSS.decode(publicArea, into: &area, with: tss.decodePublic)
    try TSS.decode(wrappedBytes, into: &wrapped, with: tss.decodePrivate)
    try explaining {
      key = try loading { tss.load(context, parent, session, none, none, &wrapped, &area, &$0) }
    }
    // The kernel's resource manager would otherwise swap it in and out for every command.
    unload(parent)
  }

  /// Replaces a digest by its HMAC under the loaded key, `rounds` times over.
  func chain(_ digest: UnsafeMutableRawBufferPointer, rounds: Int, encrypted: Bool = true) throws {
    var input = TPM2B_MAX_BUFFER()
    input.size = UInt16(Self.digestSize)
    defer { withUnsafeMutableBytes(of: &input) { explicit_bzero($0.bytePointer, $0.count) } }
    for _ in 0..<rounds {
      withUnsafeMutableBytes(of: &input.buffer) { $0.copyMemory(from: digest.readOnly) }
      var output: UnsafeMutablePointer<TPM2B_DIGEST>?
      try explaining {
        try call {
          tss.hmac(
            context, key, encrypted ? session : password, none, none, &input, TPM2_ALG_SHA256,
            &output)
        }
      }
      defer { free(output) }
      guard let output, output.pointee.size == Self.digestSize else {
        throw DeviceError.tpm(address, .failed(code: 0))
      }
      withUnsafeMutableBytes(of: &output.pointee.buffer) {
        digest.copyMemory(from: $0.part(0..<Self.digestSize).readOnly)
        explicit_bzero($0.bytePointer, $0.count)
      }
    }
  }

  /// The chip's own derivation comes first, since no other program can take that key away.
  private func findParent(pinned: [UInt8]?) throws -> [UInt8] {
    var problem = TPMProblem.changed
    do {
      var (secret, template, pcrs) = (
        TPM2B_SENSITIVE_CREATE(), TPMTemplate.parent, TPML_PCR_SELECTION()
      )
      parent = try loading {
        tss.createPrimary(
          context, ESYS_TR(ESYS_TR_RH_OWNER), password, none, none, &secret, &template, nil, &pcrs,
          &$0, nil, nil, nil, nil)
      }
      let area = try publicArea(of: parent)
      if area == pinned ?? area { return area }
      unload(parent)
    } catch let failure as Failure
      where [tpm2_rc_bad_auth, tpm2_rc_hierarchy].contains(failure.cause)
    {
      // The owner hierarchy is outside the dictionary-attack logic, so that try cost nothing.
      problem = .ownerLocked
    }
    if (try? call { tss.adopt(context, Self.sharedParent, none, none, none, &parent) }) != nil {
      let area = try publicArea(of: parent)
      var key = TPM2B_PUBLIC()
      try TSS.decode(area, into: &key, with: tss.decodePublic)
      let isFit =
        key.publicArea.objectAttributes & TPMTemplate.parentAttributes
        == TPMTemplate.parentAttributes
      if isFit, area == pinned ?? area { return area }
    }
    throw DeviceError.tpm(address, problem)
  }

  /// The very bytes to which the library will encrypt, and not a second answer from the bus. It
  /// serializes a key as its handle, its name, a type and its public area.
  private func publicArea(of handle: ESYS_TR) throws -> [UInt8] {
    var (start, count): (UnsafeMutablePointer<UInt8>?, Int) = (nil, 0)
    try call { tss.serialize(context, handle, &start, &count) }
    defer { free(start) }
    let bytes = UnsafeBufferPointer(start: start, count: count).dropFirst(4)
    let nameSize = bytes.prefix(2).reduce(0) { $0 << 8 | Int($1) }
    return Array(bytes.dropFirst(2 + nameSize + 4))
  }

  private func loading(_ command: (inout ESYS_TR) -> TSS2_RC) throws -> ESYS_TR {
    var handle = none
    try call { command(&handle) }
    loaded.append(handle)
    return handle
  }

  private func unload(_ handle: ESYS_TR) {
    if let index = loaded.firstIndex(of: handle) {
      _ = tss.flush(context, loaded.remove(at: index))
    }
  }

  /// The library repeats a command a few times by itself, but without waiting in between.
  private func call(_ command: () -> TSS2_RC) throws {
    let deadline = ContinuousClock.now + Self.patience
    while case let failure = Failure(code: command()), failure.code != 0 {
      guard .now < deadline, let cause = failure.cause else { throw failure }
      if Self.passingCauses.contains(cause) {
        Thread.sleep(for: .milliseconds(.random(in: 10...50)))
      } else if cause != tpm2_rc_initialize || tss.startUp(context, TPM2_SU_CLEAR) != 0 {
        // Starting the chip is the firmware's job, which a virtual machine may leave undone.
        throw failure
      }
    }
  }

  private func explaining<Value>(_ body: () throws -> Value) throws -> Value {
    do {
      return try body()
    } catch let failure as Failure {
      let isLinkBroken = failure.code >> 16 == 10
      let problem: TPMProblem =
        switch failure.cause {
        case tpm2_rc_integrity: .changed
        case let cause? where Self.passingCauses.contains(cause): .busy
        default: isLinkBroken ? .absent : .failed(code: failure.code)
        }
      throw DeviceError.tpm(address, problem)
    }
  }
}
