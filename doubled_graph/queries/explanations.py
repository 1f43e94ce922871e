# START_MODULE_CONTRACT
#   PURPOSE: Says what each kind of finding and each lint code means.
#   SCOPE: Gathered from the rules; `explain` and the manual share it.
#   DEPENDS: M-CHECKING, M-CORE
#   LINKS: M-QUERIES
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   explanations - the text of every code
#   explain - one of them, however it is spelled
# END_MODULE_MAP

from inspect import cleandoc

from doubled_graph.checking.rule import all_rules
from doubled_graph.errors import NotFoundError, did_you_mean
from doubled_graph.queries.modules import health as module_health


def explanations() -> dict[str, str]:
    rules = all_rules()
    texts = {rule.kind: cleandoc(rule.explanation) for rule in rules if rule.explanation}
    pairs = module_health.EXPLANATIONS | dict(pair for rule in rules for pair in rule.codes.items())
    return texts | {
        code: f"{reason}\n\nExample: {example}" for code, (reason, example) in sorted(pairs.items())
    }


def explain(code: str) -> dict[str, str]:
    known = explanations()
    wanted = code.casefold().replace("_", "-")
    spellings = {name: name.casefold().replace("_", "-") for name in known}
    matches = [name for name in known if spellings[name] == wanted]
    matches = matches or [name for name in known if spellings[name].endswith(f".{wanted}")]
    if len(matches) != 1:
        begun = [name for name in known if did_you_mean(code, [name[: len(code)]])]
        near = matches or (begun if len(begun) <= 3 else [])
        hint = f"Did you mean {' or '.join(near)}?" if near else did_you_mean(code, known)
        hint = hint or "`doubled-graph explain` lists them."
        raise NotFoundError(f"{code} does not name exactly one kind of finding", hint)
    return {"code": matches[0], "explanation": known[matches[0]]}
