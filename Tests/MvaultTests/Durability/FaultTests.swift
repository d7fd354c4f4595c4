import Platform
import Testing
import VaultStorage

@testable import VaultManager

@Suite struct FaultTests {
  static let changes = Change.all.filter {
    isThorough || ["add, growing", "pin change"].contains($0.name)
  }

  @Test(arguments: changes, SimulatedDisk.Fault.allCases)
  func aFaultAtAnyCallLosesNothing(change: Change, fault: SimulatedDisk.Fault) throws {
    let lab = try Laboratory()
    try lab.prepare { try change.prepare(lab, $0) }
    let clean = SimulatedDisk(lab.image, fault: (fault, -1))
    try change.perform(in: lab, on: clean)
    let (before, after) = (
      try lab.observe(SimulatedDisk(lab.image)), try lab.observe(SimulatedDisk(clean.image))
    )
    var random = SeededRandom(1)
    let calls = (0..<clean.state.withLock { $0.calls }).shuffled(using: &random).prefix(
      isThorough ? .max : 4)
    for call in calls {
      let disk = SimulatedDisk(lab.image, fault: (fault, call))
      let outcome = Result { try change.perform(in: lab, on: disk) }
      let healthy = SimulatedDisk(disk.image)
      let seen = try lab.observe(healthy)
      // A key that was never shown cannot be asked for.
      let isUnseenKey =
        change.name == "recovery new" && seen[PINs.real] == before[PINs.real]
        && (try? outcome.get()) == nil
      #expect(
        change.flaw(in: seen, before: before, after: after) == nil || isUnseenKey, "call \(call)")
      #expect(!healthy.image.hasZeros, "call \(call)")
      switch outcome {
      case .success:
        // Unlocking goes on read-only, and says so.
        if !change.name.hasSuffix("unlock") { #expect(seen == after, "call \(call)") }
      case .failure(let error):
        #expect(fault != .shortWrites)
        #expect(
          "\(error)".contains(fault == .noSpace ? "No space left" : "Input/output error"),
          "call \(call): \(error)")
      }
      guard change.name == Change.growing.name, seen != after else { continue }
      try change.perform(in: lab, on: healthy)
      #expect(
        healthy.image.size == clean.image.size,
        "call \(call): the space of the failed import is lost")
    }
    report(calls.count, "faults, \(change.name), \(fault)")
  }
}
