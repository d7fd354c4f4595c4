import CryptoLayer
import Platform
import Testing

@Suite struct PrimitiveTests {
  func secret(_ hex: String) -> SecureBytes { SecureBytes(copying: [UInt8](hex: hex)) }

  let sunscreen = Array(
    "Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, sunscreen would be it."
      .utf8)

  @Test func argon2idOfRFC9106() throws {
    func bytes(_ value: UInt8, _ count: Int) -> [UInt8] { Array(repeating: value, count: count) }
    let tag = try Argon2(memoryKiB: 32, passes: 3).hash(
      SecureBytes(copying: bytes(1, 32)), salt: bytes(2, 16), secret: bytes(3, 8),
      data: bytes(4, 12))
    #expect(tag.exposed.hex == "0d640df58d78766c08c037a34a8b53c9d01ef0452d75b65eb52520e96b01e659")
  }

  @Test func blake2bOfRFC7693() {
    let digest = SecureBytes(count: 64) { digest in
      Array("abc".utf8).withUnsafeBytes { Hash.blake2b($0, into: digest) }
    }
    #expect(
      digest.exposed.hex.hasPrefix(
        "ba80a53f981c4d0d6a2797b69f12f6e94c212f14685ac4b74b12bb6fdbffa2d1"))
  }

  @Test func aesGCMOfNISTTestCase14() {
    var (text, tag) = ([UInt8](repeating: 0, count: 16), [UInt8](repeating: 0, count: 16))
    text.withUnsafeMutableBytes { text in
      tag.withUnsafeMutableBytes {
        BulkCipher().seal(text.readOnly, into: text, tag: $0, key: DataKey(), nonce: 0)
      }
    }
    #expect(
      text.hex == "cea7403d4d606b6e074ec5d3baf39d18"
        && tag.hex == "d0d1c8a799996bf0265b98b5d48ab919")
  }

  @Test func xChaChaOfTheCFRGDraft() {
    let box = [UInt8](
      hex: """
        404142434445464748494a4b4c4d4e4f5051525354555657
        bd6d179d3e83d43b9576579493c0e939572a1700252bfaccbed2902c21396cbb731c7f1b0b4aa6440bf3a82f4eda7e39
        ae64c6708c54c216cb96b72e1213b4522f8c9ba40db5d945b11b69b982c1bb9e3f3fac2bc369488f76b2383565d3fff9
        21f9664c97637da9768812f615c68b13b52e c0875924c1c7987947deafd8780acf49
        """)
    let (key, context) = (
      Key<Int>(SecureBytes(copying: Array(0x80...0x9F))), [UInt8](hex: "50515253c0c1c2c3c4c5c6c7")
    )
    #expect(SealedBox.open(box, key: key, context: context)?.exposed == sunscreen)
    #expect(SealedBox.open(box, key: key, context: []) == nil)
  }

  @Test func chaChaPolyOpensOnlyWhatItSealed() {
    var (box, nonce) = (
      sunscreen + [UInt8](repeating: 0, count: 16), [UInt8](hex: "070000004041424344454647")
    )
    let cipher = ChaChaPoly(key: SecureBytes(copying: Array(0x80...0x9F)))
    box.withUnsafeMutableBytes { cipher.seal($0, nonce: nonce) }
    // RFC 8439, 2.8.2. Its tag covers associated data, which age does not use.
    #expect(box.hex.hasPrefix("d31a8d34648e60db7b86afbc53ef7ec2"))
    nonce[0] = 8
    let opens = box.withUnsafeMutableBytes { cipher.open($0, nonce: nonce) }
    #expect(!opens)
  }

  @Test func sha256OfFIPS180() {
    let hasher = SHA256()
    Array("abc".utf8).withUnsafeBytes(hasher.add)
    #expect(
      hasher.finish().hex == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad")
  }

  @Test func hkdfOfRFC5869() {
    let key = secret(String(repeating: "0b", count: 22)).hkdf(salt: [], info: "")
    #expect(key.exposed.hex == "8da4e775a563c18f715f802a063c5a31b8a11f5c5ee1879ec3454e5f3c738d2d")
  }

  @Test func x25519OfRFC7748() {
    let point = secret("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a").x25519()
    #expect(
      point?.exposed.hex == "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a")
  }

  @Test func scryptOfRFC7914() throws {
    let key = try SecureBytes(copying: "pleaseletmein".utf8).scrypt(
      salt: Array("SodiumChloride".utf8), logN: 14)
    #expect(key.exposed.hex == "7023bdcb3afd7348461c06cd81fd38ebfda8fbba904f8e3ea9b543f6545da1f2")
  }
}
