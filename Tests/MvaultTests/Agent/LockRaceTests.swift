import Platform
import Testing
import VaultAgent
import VaultManager

@testable import mvault

@Suite struct LockRaceTests {
  @Test(arguments: ["status", "lock"]) func aLockAtTheSameMomentDoesNotFail(command: String) throws
  {
    let (box, job) = (try Sandbox(), Job())
    try box.createStore()
    var invocation = Invocation(
      arguments: [command, "--json", "--store", box.storePath.text].map { Array($0.utf8) })
    invocation.output = try File.inMemory()
    let session = Session(path: box.storePath, isPrivate: false, environment: box.environment)
    job.cancel()
    #expect(Context.run(invocation, session, job) { false } == 0)
    #expect(JSONValue(parsing: try invocation.output.content())["unlocked"].bool == false)
  }
}
