// swift-tools-version: 6.0
import PackageDescription

let package = Package(
  name: "mvault",
  products: [
    .library(name: "VaultManager", targets: ["VaultManager"]),
    .executable(name: "mvault", targets: ["mvault"]),
  ],
  targets: [
    .systemLibrary(name: "CArgon2", providers: [.apt(["libargon2-dev"])]),
    .systemLibrary(name: "CArchive", providers: [.apt(["libarchive-dev"])]),
    .systemLibrary(name: "CConfine"),
    .systemLibrary(name: "CCrypto", providers: [.apt(["libssl-dev"])]),
    .systemLibrary(name: "CEdit", providers: [.apt(["libedit-dev"])]),
    .systemLibrary(name: "CFuse", providers: [.apt(["libfuse3-dev"])]),
    .systemLibrary(name: "CHTTP", providers: [.apt(["libmicrohttpd-dev"])]),
    .systemLibrary(name: "CLinux"),
    .systemLibrary(name: "CMagic", providers: [.apt(["libmagic-dev"])]),
    .systemLibrary(name: "CMedia"),
    .systemLibrary(name: "CSodium", providers: [.apt(["libsodium-dev"])]),
    .systemLibrary(name: "CSQLite", providers: [.apt(["libsqlite3-dev"])]),
    .systemLibrary(name: "CTSS", providers: [.apt(["libtss2-dev"])]),
    .systemLibrary(name: "CUnistring", providers: [.apt(["libunistring-dev"])]),

    .target(name: "Platform", dependencies: ["CConfine", "CLinux"]),
    .target(
      name: "CryptoLayer", dependencies: ["Platform", "CArgon2", "CCrypto", "CSodium", "CTSS"]),
    .target(name: "AgeFormat", dependencies: ["CryptoLayer"]),
    .target(name: "LockPolicy", dependencies: ["CryptoLayer", "CUnistring"]),
    .target(name: "VaultStorage", dependencies: ["LockPolicy", "CSQLite"]),
    .target(
      name: "VaultManager", dependencies: ["AgeFormat", "VaultStorage", "CArchive", "CMagic"]),
    .target(name: "MediaWorker", dependencies: ["Platform", "CMedia", "CUnistring"]),
    .target(name: "VaultMedia", dependencies: ["VaultManager", "MediaWorker"]),
    .target(name: "VaultMount", dependencies: ["VaultManager", "CFuse"]),
    .target(name: "WebPages", exclude: ["app", "types.d.ts"]),
    .target(name: "VaultWeb", dependencies: ["VaultMedia", "WebPages", "CHTTP"]),
    .target(name: "VaultAgent", dependencies: ["VaultManager", "VaultWeb"]),
    .executableTarget(
      name: "mvault", dependencies: ["VaultAgent", "VaultMedia", "VaultMount", "CEdit"]),

    .executableTarget(
      name: "LibraryExample", dependencies: ["VaultManager"], path: "Examples/Library",
      packageAccess: false),
    .testTarget(name: "MvaultTests", dependencies: ["mvault", "LibraryExample"]),
  ],
  swiftLanguageModes: [.v6]
)
