import CryptoLayer
import Platform

/// Looks for ways in which this machine weakens a store. It needs no PIN.
package enum Checkup {
  package struct Finding: Sendable {
    package let check: String
    package let text: String
    /// What to do. Nil if all is well.
    package var advice: String?
  }

  package static func findings(store: FilePath, environment: StoreEnvironment) -> [Finding] {
    var findings = [swap, memoryLock, logind, sandbox]
    do {
      let info = try StoreInfo(at: store, environment: environment)
      findings.append(modes(of: info))
      _ = try info.device.record()?.secret()
      findings.append(try binding(of: info, hasTPM: environment.tpm != nil))
    } catch {
      let explanation = Explanation(of: error)
      findings.append(
        Finding(
          check: "store", text: "The store: \(explanation.problem).", advice: explanation.hint ?? ""
        ))
    }
    return findings
  }

  private static var swap: Finding {
    let areas = BlockDevices.unencryptedSwap.map(\.description)
    guard !areas.isEmpty else {
      return Finding(check: "swap", text: "There is no unencrypted swap.")
    }
    return Finding(
      check: "swap",
      text:
        "Swap is not encrypted (\(areas.joined(separator: ", "))), so open files can reach the disk.",
      advice: "Encrypt it, use zram, or run 'sudo swapoff -a' before you unlock.")
  }

  private static var memoryLock: Finding {
    guard let limit = Host.memoryLockLimit, limit < 1 << 20 else {
      return Finding(check: "memory-lock", text: "Keys can be locked in memory.")
    }
    return Finding(
      check: "memory-lock",
      text: "Only \(limit.asByteCount) of memory may be locked, so keys can reach swap.",
      advice: "Raise 'memlock' to 8192 in /etc/security/limits.conf.")
  }

  private static var sandbox: Finding {
    guard !Confinement.isAvailable else {
      return Finding(
        check: "sandbox", text: "Landlock confines the readers of photos and documents.")
    }
    return Finding(
      check: "sandbox", text: "There is no Landlock, so photos and documents cannot be shown.",
      advice: Confinement.Unavailable().explanation.hint)
  }

  private static var logind: Finding {
    guard (try? Logind()) == nil else {
      return Finding(
        check: "logind", text: "logind answers, so suspend, screen lock and logout lock the vault.")
    }
    return Finding(
      check: "logind",
      text: "logind does not answer, so suspend, screen lock and logout do not lock the vault.",
      advice: "Have your screen locker run 'mvault lock', and keep the timeout short.")
  }

  private static func modes(of info: StoreInfo) -> Finding {
    let paths = [info.path, info.device.folder] + (secretPath(of: info).map { [$0] } ?? [])
    let open = paths.filter { ((try? $0.status(followingLink: true).mode) ?? 0) & 0o077 != 0 }.map(
      \.description)
    guard !open.isEmpty else {
      return Finding(check: "modes", text: "The store and its state are private to you.")
    }
    return Finding(
      check: "modes", text: "The permissions let other users at: \(open.joined(separator: ", ")).",
      advice: "Run 'chmod go-rwx' on each.")
  }

  private static func binding(of info: StoreInfo, hasTPM: Bool) throws -> Finding {
    if case .tpm(let key)? = try info.device.record() {
      return Finding(
        check: "binding",
        text:
          "PINs are bound to the TPM (\(key.address.utf8.printable)). A guess takes it \(key.rounds) steps, "
          + "which were timed at \(Int((key.chipTime / .milliseconds(1)).rounded())) ms.")
    }
    guard let secret = secretPath(of: info) else {
      return Finding(
        check: "binding", text: "The store is portable: its passphrases alone protect it.")
    }
    guard BlockDevices.shareDisk(secret, info.path) else {
      return Finding(
        check: "binding", text: "The device secret (\(secret)) is on another disk than the store.")
    }
    return Finding(
      check: "binding",
      text:
        "The device secret (\(secret)) is on the same disk as the store, so PINs can be guessed from an image of it.",
      advice:
        "Use a passphrase of five random words ('mvault pin change' offers one), or keep the store on another disk."
        + (hasTPM ? " This machine has a TPM: 'mvault help recover' says how to bind to it." : "")
    )
  }

  private static func secretPath(of info: StoreInfo) -> FilePath? {
    switch try? info.binding() {
    case .device: info.device.recordPath
    case .keyFile(let path): path
    case .tpm, .portable, nil: nil
    }
  }
}
