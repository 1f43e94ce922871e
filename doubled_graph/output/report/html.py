# START_MODULE_CONTRACT
#   PURPOSE: Puts the data, the styles and the scripts into one HTML file.
#   SCOPE: Its content security policy lets the page run its own scripts and load nothing.
#   DEPENDS: none
#   LINKS: M-REPORT
# END_MODULE_CONTRACT
# START_MODULE_MAP
#   report_html - the page
# END_MODULE_MAP

import json
import re
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from string import Template
from typing import Any

_FOLDER = Path(__file__).parent
_HEADER = re.compile(r"(?ms)^// START_MODULE_CONTRACT$.*?^// END_MODULE_CONTRACT\n")
_STYLES = ("theme", "frame", "drawing/picture", "views/matrix", "rows")
# They share one scope, and each comes after those that it needs while it loads.
_SCRIPTS = (
    *("dom", "model", "groups", "address", "units", "rows"),
    *(f"drawing/{name}" for name in ("ranks", "layout", "routes", "arrows", "picture")),
    *(f"views/{name}" for name in ("map", "change", "module", "file", "dependency", "matrix")),
    *(f"views/{name}" for name in ("rules", "cycles", "findings", "search")),
    *("keyboard", "main"),
)


def report_html(contents: dict[str, Any]) -> str:
    library = _read("vendor/dagre.min.js").partition("//# sourceMappingURL")[0]
    library = f"{_read('vendor/dagre.min.js.LEGAL.txt')}\n{library}"
    script = "\n".join(['"use strict";', *(_read(f"page/{name}.js") for name in _SCRIPTS)])
    script = _HEADER.sub("", script)  # or `check` would judge a page saved in the project
    style = "\n".join(_read(f"page/{name}.css") for name in _STYLES)
    policy = (
        f"default-src 'none'; script-src {_digest(library)} {_digest(script)}; "
        f"style-src {_digest(style)}; img-src data:; base-uri 'none'; form-action 'none'"
    )
    data = json.dumps(contents, separators=(",", ":")).replace("<", "\\u003c")
    return Template(_read("page/page.html")).substitute(
        policy=policy, style=style, data=data, library=library, script=script
    )


def _read(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
