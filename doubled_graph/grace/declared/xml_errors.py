# START_MODULE_CONTRACT
#   PURPOSE: Turns expat's terse complaint into a cause that a person can act on.
#   SCOPE: Loaded only when a file is broken.
#   DEPENDS: none
#   LINKS: M-DECLARED
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   CONFLICT - the cause given for an unfinished merge
#   explain_error - the line, the cause and a hint
# END_MODULE_MAP

import re

from doubled_graph.grace.declared.element import Element

CONFLICT = "it holds merge conflict markers"
_MARKER = r"(?m)^(?:<{7}|>{7}|\|{7})(?: |$)"


def explain_error(
    complaint: str, before: str, after: str, unclosed: list[Element]
) -> tuple[int, str, str]:
    """`before` and `after` are the text on either side of the place where expat stopped."""
    text, line = before + after, before.count("\n") + 1
    if conflict := re.search(_MARKER, text):
        return (
            text.count("\n", 0, conflict.start()) + 1,
            CONFLICT,
            "`doubled-graph check --fix` joins changes to different facts. "
            "Where both sides changed one, choose by hand.",
        )
    if not text.strip():
        return 1, "the file is empty", "Restore it from git, or write its root element."
    if (opened := text.find("<!--", text.rfind("-->") + 1)) >= 0:
        return text.count("\n", 0, opened) + 1, "a comment is never closed", "Add -->."
    if complaint == "mismatched tag" and unclosed:
        return _mismatch(line, after.partition(">")[0].strip(), unclosed)
    if complaint == "no element found" and unclosed:
        tag = unclosed[-1].tag
        cause = f"<{tag}> is still open where the file ends"
        return unclosed[-1].line, cause, f"Add </{tag}>, or restore the end of the file."
    if complaint == "junk after document element":
        return (
            line,
            "something follows the end of the root element",
            "Move it inside, or remove it.",
        )
    if re.search(r"&#?[\w.:-]*\Z", before[-200:]):
        return line, "the text has a bare &", "Write it as &amp;."
    if before.endswith("<"):
        return line, "a < does not begin a tag", "Write it as &lt;."
    shown = (before.rpartition("\n")[2][-40:] + after.partition("\n")[0][:20]).strip()
    hint = "Check the tag's name and quotes; in text, write < as &lt; and & as &amp;."
    return line, f"{complaint} near {shown!r}", hint


def _mismatch(line: int, closing: str, unclosed: list[Element]) -> tuple[int, str, str]:
    inner = unclosed[-1]
    if any(node.tag == closing for node in unclosed):
        return (
            inner.line,
            f"<{inner.tag}> is not closed before </{closing}> on line {line}",
            f"Close it with </{inner.tag}> or write <{inner.tag} />; in text, write < as &lt;.",
        )
    cause = f"</{closing}> does not match <{inner.tag}> of line {inner.line}"
    return line, cause, "Give both tags the same name, in the same case."
