import Platform
import VaultManager

extension Command {
  static let deviceExport = Command(
    name: "device export", summary: "write the device secret under a passphrase, for a new machine",
    operands: ["FILE"], secrets: "a new passphrase of 16 characters or more",
    details: """
      After 'mvault device import' there, every PIN of every vault works as it does here. A key
      in a TPM cannot be exported. A key file is not copied: take it along.
      """,
    examples: ["device export /media/usb/device.mvault"], place: .caller
  ) { context in
    let (info, path) = (try context.storeInfo(), try context.filePath(context.operands[0]))
    guard !path.exists else {
      throw CommandError(.failed, "\(path) already exists", hint: "Choose another name.")
    }
    try info.checkDeviceCanMove()
    let bytes = try info.exportDevice(
      passphrase: context.readNewPIN("Passphrase for the file", portable: true))
    try path.writeAtomically(bytes, replacing: false)
    context.console.remark(
      "Wrote \(path). Copy the store too, and run 'mvault device import' on the new machine.")
  }

  static let deviceImport = Command(
    name: "device import", summary: "let this machine open a store with its old PINs",
    operands: ["[FILE]"], options: [.keyFile], secrets: "the file's passphrase",
    details: """
      FILE comes from 'mvault device export'. --key-file says where the store's key file is now;
      on a machine that has used the store, it needs no FILE.
      """,
    examples: [
      "device import /media/usb/device.mvault", "device import --key-file /media/new/key",
    ],
    place: .caller
  ) { context in
    let (info, keyFile) = (try context.storeInfo(), try context.filePath(.keyFile))
    if let name = context.operands.first {
      let bytes = try context.filePath(name).open().readBytes(upTo: StoreInfo.deviceExportSize + 1)
      try info.checkDeviceExport(bytes)
      try info.importDevice(
        bytes, passphrase: PIN(typed: context.readSecret("Passphrase of the file")),
        keyFile: keyFile
      ) {
        try context.confirm(
          "Replace this machine's device secret? The PINs that were set under it will stop working."
        )
      }
    } else {
      guard let keyFile else { throw context.arguments.misuse("give FILE or --key-file") }
      try info.moveKeyFile(to: keyFile)
    }
    context.console.remark("The store's PINs now work on this machine.")
  }
}
