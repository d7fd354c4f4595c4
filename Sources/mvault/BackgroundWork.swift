import Platform
import VaultManager
import VaultMedia

/// What the agent does while nobody is using it. A request cancels `job`, so each step must
/// commit as it goes, and find nothing to do quickly.
enum BackgroundWork {
  @Sendable static func run(in vault: Vault, job: Job) throws {
    vault.saveRecents()
    try vault.examineFiles(job: job)
    for stage in Stage.allCases where stage != .facts {
      try Media(vault).study(stage, width: Thread.coreCount / 2, job: job)
    }
  }
}
