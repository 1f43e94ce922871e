"""A developer's clone: what they edit, and how they follow the hook's advice."""

import re
import shlex
from unittest.mock import patch

from tests.support import Repo
from tests.team import model

STAGED, BRANCH = ("--scope", "staged"), ("--scope", "branch", "--base-ref", "origin/main")
CONFIRMATIONS = {"accept": ["--yes"], "unlock": ["--yes"], "revert": ["--apply"]}
MOST_COMMANDS = 14


def body(name):
    return f"\n\ndef {name}():\n    first = '{name}'\n    second = '{name}!'\n    return 0\n"


def blocking(outcome):
    assert outcome.code in (0, 1), outcome.text
    return [finding for finding in outcome.json["findings"] if finding["blocking"]]


class Developer(Repo):
    def __init__(self, root, team):
        super().__init__(root)
        self.team, self.random = team, team.random
        self.start()

    def start(self, places=None):
        """A new branch. With `places`, its edits keep to those packages."""
        self.git("fetch", "--quiet", "origin")
        self.git("checkout", "--quiet", "--force", "-B", "work", "origin/main")
        self.git("clean", "--quiet", "--force", "-d")
        self.places, self.approved, self.is_checked = places, set(), True

    def note(self, event, detail=""):
        self.team.note(event, f"{self.root.name} {detail}")

    def tool(self, *arguments):
        outcome = self.run(*arguments)
        assert outcome.code == 0, outcome.text

    def package(self, other_than=""):
        return self.random.choice(
            [p for p in self.places or model.packages(self) if p != other_than]
        )

    def file(self, package=None):
        """Adds one where the package has none left."""
        package = package or self.package()
        files = [path for path in model.code_files(self) if path.startswith(f"{package}/")]
        return self.random.choice(files) if files else self.add_file(package)

    def add_file(self, package=None):
        name = self.team.new_name("f")
        path = f"{package or self.package()}/{name}.py"
        self.write({path: f"X = 1\n{body(name)}"})
        return path

    def add_module(self):
        package = self.team.new_name("p")
        return self.write({f"{package}/__init__.py": ""}).add_file(package)

    def add_import(self):
        path = self.file()
        target = self.file(self.package(other_than=path.partition("/")[0]))
        self.replace(path, "X = 1\n", f"import {dotted(target)}\nX = 1\n")
        return path, target

    def remove_import(self):
        found = sorted(model.imports(self))
        if found := [
            use for use in found if not self.places or use[0].split("/")[0] in self.places
        ]:
            path, package = self.random.choice(found)
            self.write({path: re.sub(rf"(?m)^import {package}\..*\n", "", self.read(path))})
        return found and (path, package)

    def edit_body(self):
        path = self.file()
        number = self.team.new_name("")
        self.write({path: re.sub(r"return \d+", f"return {number}", self.read(path))})
        return path

    def move_file(self):
        source = self.file()
        package, name = source.split("/")
        target = f"{self.package(other_than=package)}/{name}"
        (self.root / source).rename(self.root / target)
        for path in model.code_files(self) if self.random.random() < 0.8 else ():
            self.write(
                {path: self.read(path).replace(f"{dotted(source)}\n", f"{dotted(target)}\n")}
            )
        return source, target

    def add_rule(self):
        user = self.package()
        used = self.package(other_than=user)
        if (user, used) not in model.rules(self):
            options = ("--kind", "forbidden", "--from", user, "--to", used, "--why", "Kept apart.")
            self.tool("rules", "add", f"{user}-{used}", *options)
        return user, used

    def believe(self):
        path = self.file()
        name = f"{path}:{len(self.read(path).splitlines())}"
        self.tool("belief", "add", f"{self.team.new_name('b')} holds", "--anchor", name)
        return name

    def reaffirm(self):
        for row in self.run("belief", "list", "--json").json["beliefs"]:
            if row["state"] == "stale" and row["line"]:
                outcome = self.run("belief", "reaffirm", row["id"])
                if "cannot be found" in outcome.err:  # its very line was rewritten
                    outcome = self.run("belief", "retire", row["id"], "--reason", "rewritten")
                assert outcome.code == 0, outcome.text

    def link_by_hand(self):
        user, used = (f"M-{path.partition('/')[0].upper()}" for path in self.add_import())
        graph = self.read(".grace/graph/main.xml")
        if (user, used) not in self.project().declared.links() and f"<{used}>" in graph:
            linked = graph.replace(f"    </{user}>", f"      <{used} />\n    </{user}>")
            self.write({".grace/graph/main.xml": linked})
        return user, used

    def edit(self, kinds):
        kind = self.random.choice(kinds)
        self.note(kind, getattr(self, kind)())

    def hook(self):
        self.git("add", "--all")
        return blocking(self.run("check", "--json", *STAGED))

    def save(self, *options):
        """Commit, after doing what the hook prints for as long as it refuses."""
        for _ in range(MOST_COMMANDS):
            if not (refusals := self.hook()):
                self.note("commit")
                return self.commit("change", *options)
            self.follow(refusals)
        raise AssertionError(f"the printed commands lead nowhere: {refusals}")

    def amend(self):
        date = self.git("log", "-1", "--date=raw", "--format=@%ad")
        with patch.dict("os.environ", GIT_AUTHOR_DATE=date):  # as git does for its hook
            self.save("--amend")

    def follow(self, refusals):
        self.note("refusal", [(found["kind"], found["message"]) for found in refusals])
        hints = "\n".join(finding["hint"] for finding in refusals)
        printed = re.findall(r"doubled-graph ((?:drift \w+ \S+|check --fix)[^`\n]*)", hints)
        if not printed and refusals[0]["kind"] == "rules.unmatched":
            self.delete_rule(refusals[0]["message"].partition(":")[0])
            return
        weights = [self.team.taste.get(command.split()[1], 1) for command in printed]
        assert printed, f"no command is printed: {refusals}"
        (command,) = self.random.choices(printed, weights)
        words = shlex.split(command.replace('"why"', f'"{self.team.new_name("reason ")}"'))
        outcome = self.run(*words, *CONFIRMATIONS.get(words[1], ()))
        self.note(f"command {words[1]}", f"{command}: {outcome.code} {outcome.err}")
        if outcome.code == 2 or "error:" in outcome.err:
            assert "by hand" in outcome.err and len(set(printed)) > 1, outcome.text
            self.note("command that declined")
        elif words[1] in ("accept", "record"):
            self.remember_approval(next((f for f in refusals if f["id"] == words[2]), None))

    def delete_rule(self, name):
        """No command can know where deleted code went, so the hint asks for this edit."""
        tables = re.split(r"(?m)^(?=\[\[rule]])", self.read(".grace/rules.toml"))
        kept = "".join(table for table in tables if f'name = "{name}"' not in table)
        self.write({".grace/rules.toml": kept}).note("rule deleted by hand", name)
        # In a merge, the hook asks only about a rule that both sides had.
        self.is_checked &= not (self.root / ".git/MERGE_HEAD").exists()

    def remember_approval(self, finding):
        """Only of the sort that the finding showed, and only for its module."""
        if finding and "while its drift remains" in finding["message"]:
            self.is_checked = False  # that drift is old to the hook, and may be new to CI
        sorts = ("debt",) if finding and finding["kind"] == "broken_rule" else ("link", "cycle")
        seen = {fact for fact in model.facts(self) if fact[0] in sorts}
        self.team.cycles_seen |= {fact for fact in seen if fact[0] == "cycle"}
        if finding and finding["kind"] == "undeclared_dependency":
            link = (finding[end][2:].lower() for end in ("from_module", "to_module"))
            seen = {("link", *link)}
        self.approved |= seen

    def combine(self, *command):
        """Merge, rebase or revert. False if it was given up over a conflict in the code."""
        done = self.try_git("-c", "core.editor=true", *command)
        while done.code:
            conflicted = self.git("diff", "--name-only", "--diff-filter=U").split()
            assert conflicted, done.text
            self.note("conflict", conflicted)
            self.run("check", "--fix")
            left = [p for p in conflicted if self.is_in_conflict(p)]
            if left:
                self.note("conflict left to a person", left)
                self.try_git(command[0], "--abort")
                self.git("reset", "--quiet", "--hard")  # aborting keeps what `check --fix` wrote
                return False
            self.git("add", "--all")
            if command[0] != "rebase":
                break
            step = "--continue" if self.git("diff", "--cached") else "--skip"
            done = self.try_git("-c", "core.editor=true", "rebase", step)
        return True

    def is_in_conflict(self, path):
        stages = self.git("ls-files", "--unmerged", path).splitlines()
        was_deleted = not {"2", "3"} <= {line.split()[2] for line in stages}
        return was_deleted or "<<<<<<<" in self.read(path)


def dotted(path):
    return path.removesuffix(".py").replace("/", ".")
