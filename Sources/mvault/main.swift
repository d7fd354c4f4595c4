import MediaWorker
import Platform
import VaultAgent

Host.fillStandardStreams()
Host.forbidDumps()
let arguments = Host.arguments
if arguments.count == 2, arguments[0] == Array(Agent.commandName.utf8),
  File(borrowing: 3, name: "").isOpen
{
  try? Agent.serve(
    store: FilePath(bytes: arguments[1]), run: Context.run, whenIdle: BackgroundWork.run)
  Host.exit(1)
}
if arguments == [Array(Worker.commandName.utf8)], File(borrowing: 3, name: "").isOpen {
  Worker.serve()
}
if arguments.first?.text == Command.completerName {
  let choices = Command.choices(after: arguments.dropFirst().map(\.text))
  try? File.standardOutput.write(Array(choices.map { $0 + "\n" }.joined().utf8))
  Host.exit(0)
}
if arguments == [Array(Porter.commandName.utf8)], File(borrowing: 3, name: "").isOpen {
  Porter.serve()
}
Dispatcher.main(arguments)
