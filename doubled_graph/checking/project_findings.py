# START_MODULE_CONTRACT
#   PURPOSE: Runs the rules over one snapshot.
#   SCOPE: Each rule runs once and only when asked for; one cause is reported once.
#   DEPENDS: M-CORE, M-PROJECT
#   LINKS: M-CHECKING
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   ProjectFindings - what `check` finds in one snapshot, before any policy
#   lint_findings - what `lint` finds, which includes what a kind of drift would supersede
# END_MODULE_MAP

from msgspec.structs import replace

from doubled_graph.checking.rule import Rule, all_rules, rule_for, rules_for
from doubled_graph.findings import Finding
from doubled_graph.project.project import Project


class ProjectFindings:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._found: dict[str, list[Finding]] = {}

    def beside(self, project: Project) -> "ProjectFindings":
        return ProjectFindings(project)

    def drift(self) -> list[Finding]:
        return self.of_rules(rules_for(self.project), lint=False)

    def lint(self) -> list[Finding]:
        return self.of_rules([rule for rule in rules_for(self.project) if rule.is_lint], lint=True)

    def everything(self) -> list[Finding]:
        return self.of_rules(rules_for(self.project), lint=True)

    def of_rules(self, rules: list[Rule], *, lint: bool) -> list[Finding]:
        """Drift first."""
        chosen = sorted((r for r in rules if lint or not r.is_lint), key=lambda rule: rule.is_lint)
        return [finding for rule in chosen for finding in self.of_rule(rule)]

    def of_kind(self, kind: str) -> list[Finding]:
        return [finding for finding in self.of_rule(rule_for(kind)) if finding.kind == kind]

    def of_rule(self, rule: Rule) -> list[Finding]:
        if rule.kind not in self._found:
            self._found[rule.kind] = self._run(rule)
        return self._found[rule.kind]

    def _run(self, rule: Rule) -> list[Finding]:
        if not rule.is_lint:
            return [] if self.project.declared.unreadable else rule.findings(self.project)
        found = [] if rule.only_in == "lint" else rule.findings(self.project)
        return [self._with_owner(finding) for finding in self._not_superseded(found)]

    def _not_superseded(self, findings: list[Finding]) -> list[Finding]:
        for rule in all_rules():
            for code in rule.supersedes.keys() & {finding.kind for finding in findings}:
                fields = rule.supersedes[code]
                causes = {_cause(other, fields) for other in self.of_rule(rule)}
                findings = [
                    f for f in findings if f.kind != code or _cause(f, fields) not in causes
                ]
        return findings

    def _with_owner(self, finding: Finding) -> Finding:
        if finding.module_id or finding.file.startswith(".grace/"):
            return finding
        return replace(finding, module_id=self.project.owner(finding.file))


def lint_findings(project: Project) -> list[Finding]:
    rules = (rule for rule in all_rules() if rule.is_lint and rule.only_in != "check")
    findings = (finding for rule in rules for finding in rule.findings(project))
    return sorted(findings, key=lambda finding: (finding.file, finding.line or 0, finding.kind))


def _cause(finding: Finding, fields: tuple[str, ...]) -> tuple[object, ...]:
    return tuple(getattr(finding, field) for field in fields)
