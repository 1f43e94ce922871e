"""`serve --tools core`, driven by the SDK's own client."""

import json
import os

import anyio
from mcp import Client, StdioServerParameters

from tests.mcp_server.test_server import CALLER, PROGRAM

SAME_AS_COMMANDS = [
    ("find", {"text": "fetch rows"}, ["find", "fetch rows"]),
    ("impact", {"targets": ["fetch", "total", "gone"]}, ["impact", "fetch", "total", "gone"]),
    ("impact", {"targets": ["fetch"], "whole": True}, ["impact", "fetch", "--limit", "0"]),
    ("impact", {"diff": "uncommitted"}, ["impact", "--diff", "uncommitted"]),
    ("context", {"targets": ["fetch", "M-DB"]}, ["context", "fetch", "M-DB"]),
    ("brief", {}, ["brief"]),
]


async def converse(root, calls):
    arguments = ["serve", "--tools", "core"]
    server = StdioServerParameters(command=PROGRAM, args=arguments, cwd=root, env=dict(os.environ))
    async with Client(server) as client:
        tools = (await client.list_tools()).tools
        return client.instructions, tools, [await client.call_tool(*call) for call in calls]


def test_five_small_tools_answer_as_their_commands_do(repo):
    repo.declare({"M-CART": ("cart", ["M-DB"]), "M-DB": "db", "M-UI": "ui"})
    repo.write({"db/rows.py": "def fetch():\n    return 1\n", "ui/page.py": "x = 1\n"})
    repo.write({"cart/sums.py": CALLER.format("total")}).commit()
    repo.append("ui/page.py", "import db.rows\n")
    calls = [(tool, arguments) for tool, arguments, _ in SAME_AS_COMMANDS]
    calls += [("check", {}), ("impact", {}), ("context", {"targets": []})]
    instructions, tools, (*results, checked, no_target, none) = anyio.run(
        converse, repo.root, calls
    )

    assert [tool.name for tool in tools] == ["find", "context", "impact", "check", "brief"]
    told = [(tool.name, tool.description, tool.input_schema) for tool in tools]
    assert len(json.dumps([instructions, told])) < 3000
    for result, (_, _, command) in zip(results, SAME_AS_COMMANDS, strict=True):
        assert result.structured_content is None
        assert f"{result.content[0].text}\n" == repo.run(*command).out
    assert "ui/page.py:2: error undeclared_dependency" in checked.content[0].text
    assert no_target.is_error and none.is_error


def test_before_setup_the_brief_still_says_how_to_test(repo):
    repo.write({"tests/test_sums.py": "from sums import one\n\ndef test_one():\n    one()\n"})
    repo.write({"sums.py": "def one(): ...\n"})
    calls = [("brief", {}), ("impact", {"targets": ["one"]})]
    *_, (brief, impact) = anyio.run(converse, repo.root, calls)
    assert brief.content[0].text.endswith("Test: `python -m pytest`")
    assert impact.content[0].text.endswith("uses in tests, add `whole`")
