# START_MODULE_CONTRACT
#   PURPOSE: Finds cycles among siblings, and few imports whose removal ends them.
#   SCOPE: The fewest imports are not promised, but none is named needlessly.
#   DEPENDS: M-LANGUAGES
#   LINKS: M-ARCHITECTURE
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   Links - the imports behind each pair of siblings
#   sibling_links - those of each folder, down to a depth
#   on_cycles - the links that lie on a cycle
#   links_to_cut - links without which there is no cycle
#   cycle_through - the shortest cycle that begins with an import
# END_MODULE_MAP

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from doubled_graph.architecture.chains import Chain, shortest_chain
from doubled_graph.architecture.uses import Use
from doubled_graph.languages.folders import reachable

Links = dict[tuple[str, str], list[Use]]


def sibling_links(
    uses: Iterable[Use], folder: str, depth: int, skipped: set[str]
) -> Iterator[Links]:
    """`skipped` files stand for their folder, and are no sibling of what lies in it."""
    levels: dict[tuple[str, ...], Links] = defaultdict(lambda: defaultdict(list))
    prefix = folder and f"{folder}/"
    for use in uses:
        if not (use.file.startswith(prefix) and use.target.startswith(prefix)):
            continue
        user, used = (path[len(prefix) :].split("/") for path in (use.file, use.target))
        at = next((at for at, (a, b) in enumerate(zip(user, used, strict=False)) if a != b), 0)
        pair = (prefix + "/".join(user[: at + 1]), prefix + "/".join(used[: at + 1]))
        if (not depth or at < depth) and skipped.isdisjoint(pair) and user != used:
            levels[tuple(user[:at])][pair].append(use)
    yield from levels.values()


def on_cycles(links: Links) -> Links:
    group = _groups(links)
    return {pair: uses for pair, uses in links.items() if group[pair[0]] == group[pair[1]]}


def _groups(links: Links) -> dict[str, str]:
    """Kosaraju's strongly connected components; importing networkx costs more than a check."""
    used, users = defaultdict(list), defaultdict(list)
    for a, b in links:
        used[a].append(b)
        users[b].append(a)
    finished, seen, stack = [], set(), [(node, False) for node in list(used)]
    while stack:
        node, is_done = stack.pop()
        if is_done:
            finished.append(node)
        elif node not in seen:
            seen.add(node)
            stack += [(node, True), *((other, False) for other in used[node])]
    group: dict[str, str] = {}
    for node in reversed(finished):
        if node not in group:
            members = reachable(node, lambda each: (u for u in users[each] if u not in group))
            group.update(dict.fromkeys(members, node))
    return group


def links_to_cut(links: Links, unwanted: Container[tuple[str, str]] = ()) -> Links:
    """Keeps the links with the most imports first and the unwanted ones last, and cuts each one
    that would close a cycle."""
    kept: dict[str, list[str]] = defaultdict(list)
    cut = {}
    by_cost = sorted(on_cycles(links).items(), key=_dearest_first)
    for (user, used), uses in sorted(by_cost, key=lambda link: link[0] in unwanted):
        if user in reachable(used, kept.__getitem__):
            cut[user, used] = uses
        else:
            kept[user].append(used)
    return cut


def _dearest_first(link: tuple[tuple[str, str], list[Use]]) -> tuple[float, tuple[str, str]]:
    pair, uses = link
    return -sum(0.25 if use.type_only else 0.5 if use.deferred else 1 for use in uses), pair


def cycle_through(pair: tuple[str, str], links: Links) -> Chain:
    """The imports that lead back, one for each step from sibling to sibling."""
    steps = defaultdict(list)
    for user, used in links:
        steps[user].append(Use(user, used))
    back = shortest_chain(pair[1], pair[0], steps.__getitem__)
    return tuple(links[step.file, step.target][0] for step in back)
