import Platform
import VaultManager

extension Command {
  static let doctor = Command(
    name: "doctor", summary: "check this machine, and say what to do", examples: ["doctor"],
    place: .caller
  ) { context in
    let findings = Checkup.findings(
      store: context.session.path, environment: context.session.environment)
    try context.output(
      findings.map {
        ["check": $0.check, "ok": $0.advice == nil, "finding": $0.text, "advice": $0.advice] as JSON
      },
      lines: findings.map { finding in
        finding.advice.map { "WARN  \(finding.text)\n      \($0)" } ?? "ok    \(finding.text)"
      })
  }
}
