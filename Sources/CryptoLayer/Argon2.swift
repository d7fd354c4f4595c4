import CArgon2
import Platform

/// The price of one PIN guess: the parameters of Argon2id (RFC 9106).
public struct KDFCost: Equatable, Sendable {
  public static let memoryLimits = 19...4096
  public static let passLimits = 2...64
  public static let standard = KDFCost(unchecked: 256, passes: 4)
  public static let floor = KDFCost(unchecked: memoryLimits.lowerBound, passes: 2)
  package static let lanes = 4

  public let memoryMiB: Int
  public let passes: Int

  public init(memoryMiB: Int, passes: Int) throws {
    guard Self.memoryLimits.contains(memoryMiB), Self.passLimits.contains(passes) else {
      throw KDFError.costOutOfRange
    }
    self.init(unchecked: memoryMiB, passes: passes)
  }

  private init(unchecked memoryMiB: Int, passes: Int) {
    self.memoryMiB = memoryMiB
    self.passes = passes
  }
}

public enum KDFError: ExplainedError, Equatable {
  case costOutOfRange
  case notEnoughMemory(neededMiB: Int)
  case failed(String)

  public var explanation: Explanation {
    switch self {
    case .costOutOfRange:
      let (memory, passes) = (KDFCost.memoryLimits, KDFCost.passLimits)
      return Explanation(
        .usage, "that Argon2id cost is out of range",
        hint: "Choose \(memory.lowerBound) to \(memory.upperBound) MiB and "
          + "\(passes.lowerBound) to \(passes.upperBound) passes.")
    case .notEnoughMemory(let needed):
      return Explanation(
        .failed, "not enough memory: Argon2id needs \(needed) MiB for this store",
        hint: "Close other programs or raise the memory limit, then try again.")
    case .failed(let cause):
      return Explanation(
        .failed, "Argon2id could not run: \(cause)",
        hint: "Raise the limits on memory and threads, then try again.")
    }
  }
}

/// One Argon2id run. Making it takes the memory, so a shortage shows before a try is charged.
package final class Argon2 {
  private let memory: PageBuffer
  private let memoryKiB: Int
  private let passes: Int

  package convenience init(cost: KDFCost) throws {
    try self.init(memoryKiB: cost.memoryMiB << 10, passes: cost.passes)
  }

  package init(memoryKiB: Int, passes: Int) throws {
    guard memoryKiB << 10 <= Host.availableMemory ?? .max,
      let memory = try? PageBuffer(count: memoryKiB << 10)
    else { throw KDFError.notEnoughMemory(neededMiB: memoryKiB >> 10) }
    (self.memory, self.memoryKiB, self.passes) = (memory, memoryKiB, passes)
  }

  /// The 32-byte tag. The format leaves RFC 9106's optional `secret` and `data` empty.
  package func hash(
    _ password: SecureBytes, salt: [UInt8], secret: [UInt8] = [], data: [UInt8] = []
  )
    throws -> SecureBytes
  {
    var context = argon2_context()
    (context.t_cost, context.m_cost) = (UInt32(passes), UInt32(memoryKiB))
    context.lanes = UInt32(KDFCost.lanes)
    context.threads = UInt32(min(KDFCost.lanes, Thread.coreCount))
    context.version = ARGON2_VERSION_13.rawValue
    // The allocator gets no context, so the memory's address travels in the thread.
    context.allocate_cbk = { address, _ in
      address?.pointee = Argon2.lentMemory.get()?.bytes.bytePointer
      return ARGON2_OK.rawValue
    }
    context.free_cbk = { _, _ in }
    var inputs = salt + secret + data
    return try SecureBytes(count: 32) { tag in
      let status = password.withBytes { password in
        inputs.withUnsafeMutableBytes { inputs in
          (context.out, context.outlen) = (tag.bytePointer, UInt32(tag.count))
          context.pwd = UnsafeMutablePointer(mutating: password.bytePointer)
          context.pwdlen = UInt32(password.count)
          (context.salt, context.saltlen) = (inputs.bytePointer, UInt32(salt.count))
          (context.secret, context.secretlen) = (context.salt + salt.count, UInt32(secret.count))
          (context.ad, context.adlen) = (context.secret + secret.count, UInt32(data.count))
          return Self.lentMemory.withValue(memory) { argon2id_ctx(&context) }
        }
      }
      guard status == ARGON2_OK.rawValue else {
        throw KDFError.failed(String(cString: argon2_error_message(status)))
      }
    }
  }

  private static let lentMemory = TaskLocal<PageBuffer?>(wrappedValue: nil)
}
