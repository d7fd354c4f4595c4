import Platform

/// What a store needs from the machine around it.
public struct StoreEnvironment: Sendable {
  /// Holds a folder for each store, with its device record and attempt ledger.
  public var stateFolder =
    (Host.baseFolder("XDG_STATE_HOME") ?? Host.home.appending(".local/state")).appending("mvault")
  /// The TCTI address of the TPM that new bindings use unless the user chooses. Nil for none.
  public var tpm = StoreEnvironment.machineTPM
  public var clock: any BootClock = SystemBootClock()
  /// How long to wait for another process to let go of the store.
  public var patience = Duration.seconds(5)
  /// Stands between a store and its file.
  public var disk: @Sendable (any Disk) -> any Disk = { $0 }

  public init() {}

  /// Where the store is unless the user names another.
  public static var defaultStorePath: FilePath {
    Host.dataFolder.appending(
      "mvault/store.mvault")
  }
}
