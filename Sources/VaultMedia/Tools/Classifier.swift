import CryptoLayer
import MediaWorker
import Platform
import VaultManager

/// What a model makes of a photo.
package struct Subjects: Sendable {
  /// A subject is a tag only if the model gives it at least this probability.
  package static let threshold: Float = 0.7

  /// ImageNet has 120 dogs and no "dog", so its classes are also added up under everyday words.
  private static let groups: [String: [ClosedRange<Int>]] = [
    "cat": [281...285], "dog": [151...268], "bird": [7...24, 80...100, 127...146],
    "fish": [0...6, 389...397], "frog": [30...32], "turtle": [33...37], "lizard": [38...48],
    "snake": [52...68], "spider": [72...77], "bear": [294...297], "insect": [300...320],
    "butterfly": [321...326], "ape": [365...369], "monkey": [370...382], "elephant": [385...386],
    "horse": [339...339], "food": [924...935, 959...965], "vegetable": [936...945],
    "fruit": [948...957], "coffee": [504...504, 967...967], "flower": [984...986],
    "mushroom": [947...947, 991...997], "mountain": [970...970, 972...972, 979...980],
    "beach": [977...978], "airplane": [404...404, 895...895], "bicycle": [444...444, 671...671],
    "car": [436, 468, 511, 609, 627, 656, 661, 717, 751, 817].map { $0...$0 },
    "boat": [472, 484, 576, 625, 628, 780, 814, 914].map { $0...$0 },
  ]

  /// The five likeliest classes.
  package let guesses: [(label: String, probability: Float)]
  package let tags: [String]

  fileprivate init(_ probabilities: [Float], labels: [String]) {
    guesses = zip(labels, probabilities).sorted { $0.1 > $1.1 }.prefix(5).map { ($0, $1) }
    let sure = Self.groups.filter {
      $0.value.joined().reduce(0) { $0 + probabilities[$1] } >= Self.threshold
    }
    let named = guesses.filter { $0.probability >= Self.threshold }.map(\.label)
    tags = Set(sure.keys + named).sorted()
  }
}

/// A model, out of the vault and ready for workers.
struct Classifier: Sendable {
  private struct Configuration: Decodable { let id2label: [String: String] }

  let weights: File
  let labels: [String]
  /// Its workers hold the model, so they serve nothing else.
  let team = Team()

  init(weights: File, configuration: [UInt8]) throws {
    let names = (try? Channel.decode(configuration) as Configuration)?.id2label ?? [:]
    labels = (0..<1000).compactMap { names["\($0)"] }.map {
      String(utf8: $0.prefix { $0 != "," }.trimmed.lowercased().utf8.prefix(60))
    }
    guard labels.count == 1000, !labels.contains("") else {
      throw MediaError.badRequest(
        "config.json does not name the 1,000 classes of ImageNet",
        hint: "Use the files of \(Media.modelName).")
    }
    self.weights = weights
  }
}

/// The model lies inside the vault, so nothing outside shows that a vault uses it.
extension Media {
  package static let modelName = "microsoft/resnet-50"
  private static let modelFiles = [
    (
      name: "config.json", size: 69556,
      sha256: "a1be0f56d516d0b55f9844ce0fbfe5fb359195cba6c6c102d41ae6c202c84d5e"
    ),
    (
      name: "model.safetensors", size: 102_482_854,
      sha256: "9c6061af1f450bb0847e529fd742aa5066017be379c71bbf5546b198e5b13a1e"
    ),
  ]

  package func isClassifying() throws -> Bool {
    try vault.derivative(Self.modelFiles[0].name, of: vault.item(at: .root), job: Job()) != nil
  }

  /// Turns classifying on, with the config.json and model.safetensors in a folder.
  package func installModel(from folder: FilePath, job: Job = Job()) throws {
    try install(
      Self.modelFiles.map { file in
        let source = try folder.appending(file.name).open(.withoutWaiting)
        guard try source.status().size <= MediaLimits.fileSize else {
          throw MediaError.pastLimit("\(MediaLimits.fileSize.asByteCount) for a model")
        }
        return try File.inMemory(holding: source.content())
      }, job: job)
  }

  /// Turns classifying on, with the model from huggingface.co. It is mvault's only use of the
  /// network, and goes through curl into memory.
  package func downloadModel(job: Job = Job()) throws {
    job.expect(Self.modelFiles.reduce(0) { $0 + $1.size })
    try install(
      Self.modelFiles.map { try download($0.name, size: $0.size, sha256: $0.sha256, job: job) },
      job: job)
  }

  /// Turns classifying off. The tags that it gave stay.
  package func removeModel() throws {
    let root = try vault.item(at: .root)
    try vault.catalog.write(mayUseHeadroom: true) {
      for file in Self.modelFiles {
        try vault.catalog.removeDerivatives(of: root.id, named: file.name)
      }
    }
  }

  /// Looks at photos now, whether or not that was done before, and tags them.
  package func classify(_ items: [Item], job: Job = Job()) throws -> [Subjects] {
    guard let classifier = try classifier(job: job) else { throw Self.notChosen }
    let found = try inParallel(items) { item in
      try ItemFailure.naming(item) {
        try require(.picture, of: item, called: "a picture")
        return try look(at: snapshot(of: item), with: classifier, job: job)
      }
    }
    try vault.keep(found.map(\.lesson), job: job)
    return found.map(\.subjects)
  }

  package static let notChosen = MediaError.badRequest(
    "classifying is off, since this vault has no model",
    hint: "Run 'mvault classify --download', or 'mvault classify --model DIR'.")

  /// Nil while classifying is off.
  func classifier(job: Job) throws -> Classifier? {
    let root = try vault.item(at: .root)
    guard let configuration = try vault.derivative(Self.modelFiles[0].name, of: root, job: job)
    else { return nil }
    let weights = try File.inMemory()
    guard
      try vault.readDerivative(
        Self.modelFiles[1].name, of: root, job: job, receive: { try weights.write($0) })
    else { return nil }
    return try Classifier(weights: weights, configuration: configuration)
  }

  func look(at file: Snapshot, with classifier: Classifier, job: Job) throws -> (
    subjects: Subjects, lesson: Lesson
  ) {
    let subjects = Subjects(
      try probabilities(of: file, classifier, job: job), labels: classifier.labels)
    var lesson = Lesson(file)
    lesson.record = { catalog in
      for tag in subjects.tags { try catalog.addTag(tag, to: file.item.id) }
      try catalog.mark(file.item.id, [.subjects])
    }
    return (subjects, lesson)
  }

  private func probabilities(of file: Snapshot?, _ classifier: Classifier, job: Job) throws
    -> [Float]
  {
    let terms = Conversation.Terms(
      content: file, files: [classifier.weights], team: classifier.team)
    let probabilities = try ask(ClassifyPicture(), terms, job: job)
    guard probabilities.count == classifier.labels.count else {
      throw MediaError.badRequest(
        "the model does not fit its config.json", hint: "Use the files of \(Self.modelName).")
    }
    return probabilities
  }

  /// Tries the model before it is kept.
  private func install(_ files: [File], job: Job) throws {
    _ = try probabilities(
      of: nil, Classifier(weights: files[1], configuration: files[0].content()), job: job)
    var lesson = Lesson(
      try vault.catalog.read { try vault.catalog.snapshot(of: vault.item(at: .root)) })
    lesson.derivatives = try zip(Self.modelFiles, files).map { try Derivative($0.name, in: $1) }
    try vault.keep([lesson], job: job)
  }

  private func download(_ name: String, size: Int, sha256: String, job: Job) throws -> File {
    let address = "https://huggingface.co/\(Self.modelName)/resolve/main/\(name)"
    var ends: (reader: File, writer: File)? = try File.pipe()
    guard let reader = ends?.reader,
      let curl = try? ends.take().map({
        try ChildProcess(
          "curl", arguments: ["curl", "--fail", "--location", "--connect-timeout", "30", address],
          environment: nil, files: [1: $0.writer])
      })
    else { throw MediaError.missing(package: "curl") }
    let (content, buffer, digest) = (try File.inMemory(), try PageBuffer(count: 1 << 18), SHA256())
    var total = 0
    while total <= size, case let count = try reader.read(into: buffer.bytes, job: job), count > 0 {
      digest.add(buffer[0..<count].readOnly)
      try content.write(buffer[0..<count].readOnly)
      total += count
      job.advance(count)
    }
    let byHand =
      "Fetch config.json and model.safetensors yourself, and pass their folder with --model."
    guard total > size || curl.wait() else {
      throw MediaError.system(
        "cannot download \(address)", hint: "Check the network. Or: " + byHand)
    }
    guard digest.finish().hex == sha256 else {
      throw MediaError.system(
        "\(name) is not the file that this version of mvault knows", hint: byHand)
    }
    return content
  }
}
