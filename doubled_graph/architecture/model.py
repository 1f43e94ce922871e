# START_MODULE_CONTRACT
#   PURPOSE: What .grace/rules.toml can say: the six kinds of rule, and the options that they share.
#   SCOPE: Data only. docs/settings.md describes each field for users.
#   DEPENDS: M-REPO
#   LINKS: M-ARCHITECTURE
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   RULES_FILE - where a team states its rules
#   DEBT_FOLDER - one file for each rule that has had debt
#   has_rules - whether there is a rules file, readable or not
#   FORMAT_VERSION - a newer file is refused
#   Selectors - files, symbols or packages, as written; `!` takes some away
#   Layer - one step of a stack
#   ArchitectureRule - one `[[rule]]` table
#   KEYS - for each kind, the keys that it needs and the further keys that it takes
#   SWITCHES - the options that make a rule stricter when true
# END_MODULE_MAP

from typing import Literal

from msgspec import Struct, field

from doubled_graph.repo.snapshot import Snapshot

RULES_FILE = ".grace/rules.toml"
DEBT_FOLDER = ".grace/debt"
FORMAT_VERSION = 1

Selectors = tuple[str, ...]


class Layer(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    members: Selectors
    independent: bool = False
    """Its members may not use each other."""
    closed: bool = False
    """The layers above it may not use those below it."""


class ArchitectureRule(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str
    kind: Literal["layers", "forbidden", "only", "independent", "acyclic", "interface"]
    layers: tuple[Layer, ...] = ()
    """The highest first."""
    containers: Selectors = ()
    exhaustive: bool = False
    exempt: Selectors = ()
    """What an exhaustive stack may leave out."""
    members: Selectors = ()
    allow: tuple[str, ...] = ()
    """The members that may use others after all, each entry as `A, B -> C, D`."""
    within: Selectors = ()
    depth: int = 0
    """How many levels of folders below `within` must be free of cycles; 0 is all."""
    between: Literal["siblings", "files"] = "siblings"
    from_: Selectors = field(default=(), name="from")
    to: Selectors = ()
    public: Selectors = ()
    indirect: bool = False
    tests: bool = False
    generated: bool = False
    type_only: bool = True
    deferred: bool = True
    reexports: bool = True
    ignore: tuple[str, ...] = ()
    """Imports that the rule does not see, each as `SELECTOR -> SELECTOR`."""
    severity: Literal["error", "warning"] = "error"
    why: str = ""

    @property
    def ignored(self) -> list[tuple[str, str]]:
        parts = (entry.partition("->") for entry in self.ignore)
        return [(user.strip(), used.strip()) for user, _, used in parts]

    @property
    def allowed(self) -> set[tuple[str, str]]:
        """Pairs of members as `members` spells them; `*` is any."""
        sides = (entry.partition("->")[::2] for entry in self.allow)
        pairs = ((a, b) for users, used in sides for a in users.split(",") for b in used.split(","))
        return {(user.strip(), used.strip()) for user, used in pairs}

    @property
    def layered(self) -> Selectors:
        return tuple(member for layer in self.layers for member in layer.members)

    @property
    def selectors(self) -> Selectors:
        ignored = (selector for pair in self.ignored for selector in pair)
        places = (*self.layered, *self.containers, *self.exempt, *self.members, *self.within)
        return (*places, *self.from_, *self.to, *self.public, *ignored)


KEYS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "layers": (("layers",), ("containers", "exhaustive", "exempt", "indirect")),
    "forbidden": (("from", "to"), ("indirect",)),
    "only": (("from", "to"), ()),
    "independent": (("members",), ("allow", "indirect")),
    "acyclic": (("within",), ("depth", "between")),
    "interface": (("to", "public"), ("from",)),
}
SWITCHES = ("exhaustive", "indirect", "tests", "generated", "type_only", "deferred", "reexports")


def has_rules(snapshot: Snapshot) -> bool:
    return RULES_FILE in snapshot or RULES_FILE in snapshot.links
