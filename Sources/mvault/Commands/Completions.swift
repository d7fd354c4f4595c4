extension Command {
  static let completions = Command(
    name: "completions", summary: "print completions for bash, zsh or fish", operands: ["SHELL"],
    details: "They never complete a vault's names, which would then stay in the shell's history.",
    examples: ["completions bash"], place: .caller
  ) { context in
    guard let script = completionScripts[context.operands[0].text] else {
      throw context.arguments.misuse("choose bash, zsh or fish")
    }
    try context.output(["script": script] as JSON, lines: [script])
  }

  /// The hidden command that the scripts call with the words before the cursor. It opens no store.
  static let completerName = "--complete"
  static let files = "<files>"

  /// What may follow these words: names of commands, options, and `files` for this machine's.
  static func choices(after words: [String]) -> [String] {
    let valued = (Option.global + all.flatMap(\.options)).first {
      $0.valueName != nil && "--\($0.name)" == words.last
    }
    if let valued { return valued.takesLocalFile ? [files] : [] }
    var words = words
    while let first = words.first, first == "help" || first.hasPrefix("-") {
      let takesValue = Option.global.contains { $0.valueName != nil && "--\($0.name)" == first }
      words = Array(words.dropFirst(takesValue ? 2 : 1))
    }
    guard let command = all.first(where: { words.starts(with: $0.words) }) else {
      return Set(all.filter { $0.words.starts(with: words) }.map { $0.words[words.count] }).sorted()
    }
    let takesFiles =
      command.name == add.name || command.operands.contains(where: ["FILE", "DIR", "NEW"].contains)
    return (command.options + Option.global).map { "--\($0.name)" } + (takesFiles ? [files] : [])
  }

  private static let completionScripts = [
    "bash": """
    _mvault() {
      local word=${COMP_WORDS[COMP_CWORD]} choices
      choices=$(mvault \(completerName) "${COMP_WORDS[@]:1:COMP_CWORD-1}")
      if [[ $choices == *'\(files)' && $word != -* ]]; then
        compopt -o default
      else
        mapfile -t COMPREPLY < <(compgen -W "${choices%'\(files)'}" -- "$word")
      fi
    }
    complete -F _mvault mvault
    """,
    "zsh": """
    #compdef mvault
    local -a choices=(${(f)"$(mvault \(completerName) ${words[2,CURRENT-1]})"})
    if [[ $choices[-1] == '\(files)' && $PREFIX != -* ]]; then _files; else compadd -- ${choices:#'\(files)'}; fi
    """,
    "fish": """
    function __mvault_choices
      mvault \(completerName) (commandline -opc)[2..]
    end
    complete -c mvault -f -a '(__mvault_choices | string match -v "\(files)")'
    complete -c mvault -F -n 'contains -- "\(files)" (__mvault_choices)'
    """,
  ]
}

extension Option {
  fileprivate var takesLocalFile: Bool {
    [.store, .keyFile].contains(self) || ["FILE", "DIR"].contains(valueName)
  }
}
