"""`memory add`, and the hooks and the server that it registers, run as an agent would run them."""

import json
import os
import shlex
import subprocess

import anyio
import pytest
from mcp import Client, StdioServerParameters

from doubled_graph.agents.table import AGENTS
from doubled_graph.hooks.guard import needs_a_person
from tests.recall.memories import CACHE_TALK, eventually


def files_in(home):
    return {
        file: file.read_bytes()
        for file in home.rglob("*")
        if file.is_file() and not file.is_relative_to(home / "data")
    }


def fire(me, home, event, transcript):
    [group] = json.loads((home / ".claude/settings.json").read_text())["hooks"][event]
    payload = json.dumps({"cwd": str(me.repo.root), "transcript_path": str(transcript)})
    command = shlex.split(group["hooks"][0]["command"])
    done = subprocess.run(command, input=payload, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize("agent", AGENTS)
def test_remove_undoes_add_and_keeps_the_memory(me, home, agent):
    me.remember("s1", *CACHE_TALK)
    before = files_in(home)
    assert me.run("add", agent, "--dry-run").code == 0 and files_in(home) == before
    assert me.run("add", agent).code == 0
    assert any(b"--memory-only" in content for content in files_in(home).values())
    assert me.run("add", agent, "--json").json["changed"] == []
    assert me.run("remove", agent).code == 0
    assert files_in(home) == before and me.found("stale")
    assert me.repo.git("status", "--porcelain") == ""


def test_add_indexes_the_past_and_the_hook_each_new_turn(me, home):
    me.say("s1", *CACHE_TALK)
    assert "Indexed 4 new turns" in me.run("add", "claude").out
    fire(me, home, "Stop", me.say("s1", "Now the zeppelin.", first=4))
    assert eventually(lambda: me.found("zeppelin"))[0] == "s1-4"


def test_a_bound_memory_is_pushed_at_session_end_once_a_person_agreed(me, home, scanner, tmp_path):
    shared, transcript = tmp_path / "shared", me.say("s1", *CACHE_TALK)
    assert "Nothing leaves until" in me.run("add", "claude", shared).out
    fire(me, home, "SessionEnd", transcript)
    assert "waits for you" in eventually(lambda: me.status()["notes"])[0]
    assert not shared.exists()
    assert me.run("push", "--yes").code == 0 and me.status()["notes"] == []
    fire(me, home, "SessionEnd", me.say("s1", "Goodbye.", first=4))
    eventually(lambda: len(list(shared.glob("data/*.gz"))) == 2)
    assert "no sessions are pushed automatically" in me.run("remove", "claude").out
    assert me.status()["bound_to"] is None


def test_a_binding_can_be_ended_while_the_agent_stays(me, home, scanner, tmp_path):
    me.run("add", "claude", tmp_path / "shared")
    assert me.status()["bound_to"] == str(tmp_path / "shared")
    assert me.run("add", "claude", "none").code == 0 and me.status()["bound_to"] is None
    assert "remember" in (home / ".claude/settings.json").read_text()


def test_an_agent_may_not_agree_to_a_push_for_its_user():
    assert needs_a_person(["memory", "push", "acme/memory", "--yes"])
    assert not needs_a_person(["memory", "push", "acme/memory", "--dry-run"])


def test_the_registered_server_recalls_and_gets(me, home, tmp_path):
    me.say("s1", *CACHE_TALK, "long " * 5000)
    me.run("add", "claude")
    [entry] = json.loads((home / ".claude.json").read_text())["mcpServers"].values()
    server = StdioServerParameters(
        command=entry["command"], args=entry["args"], cwd=me.repo.root, env=dict(os.environ)
    )

    async def talk():
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            assert [tool.name for tool in tools] == ["recall", "get", "memory_status"]
            assert all(tool.annotations.read_only_hint for tool in tools)
            found = await client.call_tool("recall", {"query": "stale prices", "here": True})
            assert found.structured_content["results"][0]["text"] == CACHE_TALK[1]
            me.remember("s2", "A zeppelin.")
            found = await client.call_tool("recall", {"query": "zeppelin", "agent": "claude-code"})
            assert found.structured_content == me.run("recall", "zeppelin", "--json").json
            page = {"session_id": "s1", "turn_id": "s1-4", "window": 0}
            [turn] = (await client.call_tool("get", page)).structured_content["turns"]
            assert (len(turn["text"]), turn["characters_left"]) == (20_000, 4999)
            refused = await client.call_tool("recall", {"query": "x", "memory": str(tmp_path)})
            assert refused.is_error and "not been used" in refused.content[0].text
            assert (await client.call_tool("memory_status", {"memory": str(tmp_path)})).is_error
            status = (await client.call_tool("memory_status", {})).structured_content
            assert status["sessions"] == {"claude": 2}

    anyio.run(talk)
