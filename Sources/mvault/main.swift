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
Dispatcher.main(arguments)
