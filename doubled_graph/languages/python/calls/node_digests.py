# START_MODULE_CONTRACT
#   PURPOSE: Names each node of a body by what it is, so that two versions can be compared.
#   SCOPE: Equal digests mean that no evaluation can tell the nodes apart.
#   DEPENDS: none
#   LINKS: M-LANG-PYTHON
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   node_digests - one for each node
#   attributes_by_ref - the attributes that a body uses on each value
#   unwrapped - a ref without the choices of one around it
# END_MODULE_MAP

from collections import Counter
from functools import cache
from hashlib import sha256

from msgspec import msgpack

from doubled_graph.languages.python.calls import program as p

_NOT_REFS = ("index", "position")


def node_digests(nodes: list[p.Node], scope_keys: list[str]) -> list[bytes]:
    digests, seen = list[bytes](), Counter[bytes]()
    attributes = attributes_by_ref(nodes)
    # A loop's node leads to a later one. That is rare outside functions, so any change counts.
    whole = cache(lambda: sha256(msgpack.encode((nodes, scope_keys))).digest())

    def plain(value: object) -> object:
        if isinstance(value, list):
            return list(map(plain, value))
        if isinstance(value, dict):
            return {name: plain(each) for name, each in value.items()}
        if isinstance(value, int) and not isinstance(value, bool) and value >= 0:
            return digests[value] if value < len(digests) else whole()
        return value

    for ref, node in enumerate(nodes):
        if isinstance(node, p.Defined):
            fields: list[object] = [scope_keys[node.scope]]
        else:
            values = ((name, getattr(node, name)) for name in node.__struct_fields__)
            fields = [value if name in _NOT_REFS else plain(value) for name, value in values]
        used = sorted(attributes.get(unwrapped(nodes, ref), ()))
        content = msgpack.encode((type(node).__name__, fields, used))
        seen[content] += 1  # two nodes that are written alike are still two
        digests.append(sha256(b"%d %b" % (seen[content], content)).digest()[:16])
    return digests


def attributes_by_ref(nodes: list[p.Node]) -> dict[p.Ref, set[str]]:
    found: dict[p.Ref, set[str]] = {}
    for node in nodes:
        if isinstance(node, p.Attribute):
            found.setdefault(unwrapped(nodes, node.of), set()).add(node.name)
    return found


def unwrapped(nodes: list[p.Node], ref: p.Ref) -> p.Ref:
    """A name that a loop reads and never changes is wrapped in a choice of one."""
    while ref >= 0 and isinstance(node := nodes[ref], p.Either) and len(node.options) == 1:
        ref = node.options[0]
    return ref
