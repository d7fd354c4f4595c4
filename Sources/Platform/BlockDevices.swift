import Glibc

/// What Linux says about the disks under files and swap.
package enum BlockDevices {
  /// The swap areas that would put memory on a disk in the clear.
  package static var unencryptedSwap: [FilePath] {
    Host.lines(of: "/proc/swaps").dropFirst().compactMap { line in
      let fields = line.split { $0 == " " || $0 == "\t" }
      guard fields.count > 1, !fields[0].hasPrefix("/dev/zram") else { return nil }
      let path = FilePath(String(fields[0]))
      let partition: FilePath = "/sys/class/block/\(fields[0].split(separator: "/").last ?? "")"
      let device = fields[1] == "file" ? folder(ofDeviceHolding: path) : partition
      return device.map({ isEncrypted($0) }) == true ? nil : path
    }
  }

  /// Whether one image of one disk would hold both files, even in two partitions.
  package static func shareDisk(_ first: FilePath, _ second: FilePath) -> Bool {
    let devices = [first, second].map { try? $0.status(followingLink: true).identity.device }
    let sets = [first, second].map { Set(folder(ofDeviceHolding: $0).map(disks) ?? []) }
    return devices[0] == devices[1] || !sets[0].isDisjoint(with: sets[1])
  }

  private static func folder(ofDeviceHolding path: FilePath) -> FilePath? {
    guard let device = try? path.status(followingLink: true).identity.device else { return nil }
    // The bit layout of glibc's major() and minor().
    let major = (device >> 8) & 0xFFF | (device >> 32) & 0xFFFF_F000
    let minor = device & 0xFF | (device >> 12) & 0xFFFF_FF00
    return try? FilePath("/sys/dev/block/\(major):\(minor)").resolved()
  }

  private static func devices(under device: FilePath) -> [FilePath] {
    let folder = device.appending("slaves")
    return ((try? folder.open(.folder).names()) ?? []).compactMap {
      try? folder.appending($0).resolved()
    }
  }

  private static func isEncrypted(_ device: FilePath) -> Bool {
    if Host.lines(of: device.appending("dm/uuid")).first?.hasPrefix("CRYPT-") == true {
      return true
    }
    let lower = devices(under: device)
    return !lower.isEmpty && lower.allSatisfy(isEncrypted)
  }

  private static func disks(under device: FilePath) -> [[UInt8]] {
    let lower = devices(under: device)
    guard lower.isEmpty else { return lower.flatMap(disks) }
    return [(device.appending("partition").exists ? device.parent : device).lastName ?? []]
  }
}
