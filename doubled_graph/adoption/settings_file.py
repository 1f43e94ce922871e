# START_MODULE_CONTRACT
#   PURPOSE: Writes the first `.grace/doubled-graph.toml`.
#   SCOPE: The other settings appear as comments, at their defaults or with an example.
#   DEPENDS: M-PROJECT
#   LINKS: M-ADOPTION
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   settings_text - the file's content
# END_MODULE_MAP

import json
from collections.abc import Sequence

from doubled_graph.project.settings import FORMAT_VERSION, Phase

_TEMPLATE = """\
version = {version}
# migration: not enforced yet. post_migration: enforced. Change it with `doubled-graph phase set`.
phase = "{phase}"
# false: what `doubled-graph check --fix` can fix is only a warning, and a file needs no contract.
block_on_bookkeeping = {strict}

# Patterns are as in .gitignore, without `!`. Excluded files are not analysed at all.
exclude = {exclude}
# Test code, besides what is named as tests are. It needs no module.
tests = {tests}
# Source code, whatever its name or header suggests.
include = {include}

# require_contracts = ["M-BILLING"]   # modules or paths whose files need one; ["*"] is all
# generated = ["*_gen.py"]            # generated code, which needs no module
{source_roots:37} # import roots that no manifest names
# type_only_dependencies = true       # an import used only for types is a dependency
# type_only_cycles = false            # such imports count towards cycles
# require_function_contracts = false  # every public function needs a contract

# Each kind of finding can be "error", "warning" or "off", everywhere or for some paths.
# [severity]
# markup_missing = "off"
#
# [[overrides]]
# paths = ["/legacy"]
# severity = {{ undeclared_dependency = "warning" }}
"""


def settings_text(
    phase: Phase,
    exclude: Sequence[str],
    tests: Sequence[str],
    include: Sequence[str] = (),
    *,
    block_on_bookkeeping: bool = True,
    source_roots: Sequence[str] = (),
) -> bytes:
    values = {"phase": phase, "exclude": _array(exclude), "tests": _array(tests)}
    values["strict"] = json.dumps(block_on_bookkeeping)
    roots = f"source_roots = {json.dumps(source_roots or ['backend'], ensure_ascii=False)}"
    values["source_roots"] = roots if source_roots else f"# {roots}"
    return _TEMPLATE.format(version=FORMAT_VERSION, include=_array(include), **values).encode()


def _array(patterns: Sequence[str]) -> str:
    items = "".join(f"\n  {json.dumps(pattern, ensure_ascii=False)}," for pattern in patterns)
    return f"[{items}\n]" if patterns else "[]"
