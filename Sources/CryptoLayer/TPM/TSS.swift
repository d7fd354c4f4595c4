import CTSS
import Glibc
import Platform

/// The functions of libtss2 that mvault uses. Unchecked because they are immutable pointers.
struct TSS: @unchecked Sendable {
  static let shared = Result { try TSS() }

  let initialize: Esys_Initialize_f
  let finalize: Esys_Finalize_f
  let startUp: Esys_Startup_f
  let createPrimary: Esys_CreatePrimary_f
  let adopt: Esys_TR_FromTPMPublic_f
  let serialize: Esys_TR_Serialize_f
  let startSession: Esys_StartAuthSession_f
  let setAttributes: Esys_TRSess_SetAttributes_f
  let create: Esys_Create_f
  let load: Esys_Load_f
  let hmac: Esys_HMAC_f
  let flush: Esys_FlushContext_f
  let connect: Tss2_TctiLdr_Initialize_f
  let disconnect: Tss2_TctiLdr_Finalize_f
  let encodePublic: Tss2_MU_TPM2B_PUBLIC_Marshal_f
  let decodePublic: Tss2_MU_TPM2B_PUBLIC_Unmarshal_f
  let encodePrivate: Tss2_MU_TPM2B_PRIVATE_Marshal_f
  let decodePrivate: Tss2_MU_TPM2B_PRIVATE_Unmarshal_f

  private init() throws {
    // At its higher levels the library's log holds what is sent to the chip, before encryption.
    setenv("TSS2_LOG", "all+none", 1)
    let system = try SharedLibrary("libtss2-esys.so.0", package: "libtss2-esys-3.0.2-0")
    let loader = try SharedLibrary("libtss2-tctildr.so.0", package: "libtss2-tctildr0")
    let codec = try SharedLibrary("libtss2-mu.so.0", package: "libtss2-esys-3.0.2-0")
    initialize = try system.symbol("Esys_Initialize")
    finalize = try system.symbol("Esys_Finalize")
    startUp = try system.symbol("Esys_Startup")
    createPrimary = try system.symbol("Esys_CreatePrimary")
    adopt = try system.symbol("Esys_TR_FromTPMPublic")
    serialize = try system.symbol("Esys_TR_Serialize")
    startSession = try system.symbol("Esys_StartAuthSession")
    setAttributes = try system.symbol("Esys_TRSess_SetAttributes")
    create = try system.symbol("Esys_Create")
    load = try system.symbol("Esys_Load")
    hmac = try system.symbol("Esys_HMAC")
    flush = try system.symbol("Esys_FlushContext")
    connect = try loader.symbol("Tss2_TctiLdr_Initialize")
    disconnect = try loader.symbol("Tss2_TctiLdr_Finalize")
    encodePublic = try codec.symbol("Tss2_MU_TPM2B_PUBLIC_Marshal")
    decodePublic = try codec.symbol("Tss2_MU_TPM2B_PUBLIC_Unmarshal")
    encodePrivate = try codec.symbol("Tss2_MU_TPM2B_PRIVATE_Marshal")
    decodePrivate = try codec.symbol("Tss2_MU_TPM2B_PRIVATE_Unmarshal")
  }

  /// A structure as the TPM sends it.
  static func encode<Value>(
    _ value: Value,
    with encode: (
      UnsafePointer<Value>?, UnsafeMutablePointer<UInt8>?, Int, UnsafeMutablePointer<Int>?
    ) -> TSS2_RC
  ) throws -> [UInt8] {
    var (value, bytes, count) = (value, [UInt8](repeating: 0, count: MemoryLayout<Value>.size), 0)
    guard encode(&value, &bytes, MemoryLayout<Value>.size, &count) == 0 else {
      throw MalformedRecord()
    }
    return Array(bytes.prefix(count))
  }

  static func decode<Value>(
    _ bytes: [UInt8], into value: inout Value,
    with decode: (
      UnsafePointer<UInt8>?, Int, UnsafeMutablePointer<Int>?, UnsafeMutablePointer<Value>?
    ) -> TSS2_RC
  ) throws {
    var count = 0
    guard decode(bytes, bytes.count, &count, &value) == 0, count == bytes.count else {
      throw MalformedRecord()
    }
  }
}

/// The kinds of key that mvault has the chip make.
///
/// None has a password or a policy, so no firmware or kernel update matters to them. All are exempt
/// from the dictionary-attack logic: they work during a lockout, and a power cut after their use
/// counts as no failure.
enum TPMTemplate {
  private static let confined =
    TPMA_OBJECT_FIXEDTPM | TPMA_OBJECT_FIXEDPARENT | TPMA_OBJECT_SENSITIVEDATAORIGIN
    | TPMA_OBJECT_USERWITHAUTH | TPMA_OBJECT_NODA
  static let parentAttributes = confined | TPMA_OBJECT_RESTRICTED | TPMA_OBJECT_DECRYPT

  static var aes: TPMT_SYM_DEF {
    TPMT_SYM_DEF(algorithm: TPM2_ALG_AES, keyBits: .init(aes: 128), mode: .init(aes: TPM2_ALG_CFB))
  }

  /// A P-256 storage key. A chip derives the same one from this until it is cleared.
  static var parent: TPM2B_PUBLIC {
    var key = base(TPM2_ALG_ECC, attributes: parentAttributes)
    var curve = TPMS_ECC_PARMS()
    curve.symmetric = TPMT_SYM_DEF_OBJECT(
      algorithm: aes.algorithm, keyBits: aes.keyBits, mode: aes.mode)
    (curve.scheme.scheme, curve.curveID, curve.kdf.scheme) = (
      TPM2_ALG_NULL, TPM2_ECC_NIST_P256, TPM2_ALG_NULL
    )
    key.publicArea.parameters.eccDetail = curve
    return key
  }

  /// An HMAC-SHA-256 key that the chip draws itself, and will neither unseal nor duplicate.
  static var hmac: TPM2B_PUBLIC {
    var key = base(TPM2_ALG_KEYEDHASH, attributes: confined | TPMA_OBJECT_SIGN_ENCRYPT)
    key.publicArea.parameters.keyedHashDetail.scheme = TPMT_KEYEDHASH_SCHEME(
      scheme: TPM2_ALG_HMAC, details: .init(hmac: .init(hashAlg: TPM2_ALG_SHA256)))
    return key
  }

  private static func base(_ type: TPM2_ALG_ID, attributes: TPMA_OBJECT) -> TPM2B_PUBLIC {
    var key = TPM2B_PUBLIC()
    (key.publicArea.type, key.publicArea.nameAlg, key.publicArea.objectAttributes) = (
      type, TPM2_ALG_SHA256, attributes
    )
    return key
  }
}
