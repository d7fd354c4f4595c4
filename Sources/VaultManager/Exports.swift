import AgeFormat
import CryptoLayer
import LockPolicy
import Platform
import VaultStorage

// The types of lower modules that the library's interface uses, so that one import is enough.

public typealias AgeError = AgeFormat.AgeError
public typealias AgeIdentity = AgeFormat.AgeIdentity
public typealias AgeKey = AgeFormat.AgeKey
public typealias AgeLock = AgeFormat.AgeLock
public typealias AgeReader = AgeFormat.AgeReader
public typealias AgeRecipient = AgeFormat.AgeRecipient
public typealias AttemptError = LockPolicy.AttemptError
public typealias Binding = CryptoLayer.Binding
public typealias DeviceError = CryptoLayer.DeviceError
public typealias Explanation = Platform.Explanation
public typealias File = Platform.File
public typealias FilePath = Platform.FilePath
public typealias Job = Platform.Job
public typealias KDFCost = CryptoLayer.KDFCost
public typealias PIN = LockPolicy.PIN
public typealias PINError = LockPolicy.PINError
public typealias RecoveryBlob = LockPolicy.RecoveryBlob
public typealias RecoveryKey = LockPolicy.RecoveryKey
public typealias SecureBytes = CryptoLayer.SecureBytes
public typealias StorageError = VaultStorage.StorageError
public typealias SystemError = Platform.SystemError
public typealias Timestamp = Platform.Timestamp
