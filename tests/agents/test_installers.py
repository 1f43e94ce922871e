import json
import subprocess
import tomllib

import pytest
import yaml

from doubled_graph.agents.install import plan_add, plan_remove
from doubled_graph.agents.model import CAPTURE
from doubled_graph.agents.table import AGENTS, detect_agents
from tests.tools import program, tool_file

FOREIGN_HOOK = '{"hooks": [{"type": "command", "command": "notify"}]}'
HOOKS = f'{{\n\t"hooks": {{\n\t\t"SessionStart": [{FOREIGN_HOOK}] // theirs\n\t}}\n}}\n'
SERVERS = '// ours\n{\n    "mcpServers": {"notes": {"command": "notes"}} /* keep */\n}'
TOML = '# mine\nmodel = "m"\n\n[mcp_servers.notes]\ncommand = "notes" # keep\n'
YAML = "# mine\nmcp_servers:\n  notes:\n    command: notes  # keep\n\n# why\nhooks: {}  # none\n"
EXISTING = {
    "claude": {".mcp.json": SERVERS, ".claude/settings.json": HOOKS, "CLAUDE.md": "Be brief."},
    "codex": {".codex/config.toml": TOML, ".codex/hooks.json": HOOKS},
    "cursor": {
        ".cursor/mcp.json": '// ours\n{"mcpServers":{"notes":{"command":"notes"},}}',
        ".cursor/hooks.json": '{\n  "version": 1 // theirs\n}\n',
    },
    "gemini": {".gemini/settings.json": HOOKS, "GEMINI.md": "Be brief.\n"},
    "grok": {".grok/config.toml": TOML},
    "pi": {".pi/mcp.json": SERVERS},
    "hermes": {".hermes/config.yaml": YAML},
    "antigravity": {".agents/hooks.json": '{"theirs": {"Stop": []}}\n'},
    "opencode": {"opencode.jsonc": '{\n  // theirs\n  "theme": "dark",\n}\n'},
}
SAVED_AS = {
    "plain": lambda text: text.encode(),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
}


@pytest.fixture
def place(folder, monkeypatch):
    monkeypatch.setenv("HERMES_HOME", str(folder.root / ".hermes"))
    return folder


def tree(root):
    files = (path for path in root.rglob("*") if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def row(place, agent, *flags):
    rows = place.run("agent", "list", "--json", *flags).json["agents"]
    return next(row for row in rows if row["name"] == agent)


def is_subsequence(old, new):
    remaining = iter(new)
    return all(byte in remaining for byte in old)


@pytest.mark.parametrize("agent", AGENTS)
def test_add_then_remove_leaves_an_empty_project_empty(place, agent):
    assert place.run("agent", "add", agent).code == 0
    assert row(place, agent)["server"] and row(place, agent)["hooks"]
    assert "doubled-graph brief" in place.read("AGENTS.md")
    assert not any(str(place.root).encode() in content for content in tree(place.root).values())
    assert place.run("agent", "remove", agent).code == 0
    assert tree(place.root) == {}


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("agent", AGENTS)
def test_commented_settings_survive_and_come_back_byte_for_byte(place, agent, saved):
    files = {**EXISTING[agent], "AGENTS.md": "Use tabs.\n"}
    place.write({name: SAVED_AS[saved](text) for name, text in files.items()})
    before = tree(place.root)
    assert place.run("agent", "add", agent).code == 0
    added = tree(place.root)
    assert all(
        added[name] != old and is_subsequence(old, added[name]) for name, old in before.items()
    )
    assert place.run("agent", "add", agent, "--json").json["changed"] == []
    assert place.run("agent", "remove", agent).code == 0
    assert tree(place.root) == before


@pytest.mark.parametrize("agent", AGENTS)
def test_broken_settings_are_left_alone_with_a_snippet(place, agent):
    broken = {name: b"a = [\nb: {" for name in EXISTING[agent] if not name.endswith(".md")}
    outcome = place.write(broken).run("agent", "add", agent)
    assert outcome.code == 2
    assert "add by hand" in outcome.err and "doubled-graph" in outcome.err
    assert all(f"{name}:" in outcome.err for name in broken)
    assert broken.items() <= tree(place.root).items()


@pytest.mark.parametrize(
    "content",
    [
        b'{"permissions":{"deny":["Read(.env)"]},}',
        b'{"hooks": []}',
        b'{"hooks": null}',
        b'{"hooks": {"PreToolUse": "x"}}',
        b"[]",
        b"\x00\x01\xff",
    ],
)
def test_settings_that_claude_would_not_read_are_not_edited(place, content):
    outcome = place.write({".claude/settings.json": content}).run("agent", "add", "claude-code")
    assert outcome.code == 2
    assert tree(place.root)[".claude/settings.json"] == content


def test_hooks_are_appended_in_groups_and_only_our_handler_is_removed(place):
    place.write({".claude/settings.json": f'{{"hooks": {{"SessionStart": [{FOREIGN_HOOK}]}}}}'})
    place.run("agent", "add", "claude")
    settings = json.loads(place.read(".claude/settings.json"))
    theirs, ours = settings["hooks"]["SessionStart"]
    assert theirs == json.loads(FOREIGN_HOOK)
    assert ours["hooks"][0]["command"] == "doubled-graph-hook brief --agent claude"
    ours["hooks"].append({"type": "command", "command": "later"})
    place.write({".claude/settings.json": json.dumps(settings, indent=2)})
    place.run("agent", "remove", "claude")
    later = {"hooks": [{"type": "command", "command": "later"}]}
    assert json.loads(place.read(".claude/settings.json")) == {
        "hooks": {"SessionStart": [theirs, later]}
    }


def test_each_agent_gets_its_own_dialect(place):
    place.run("agent", "add", *AGENTS)
    load = lambda name: json.loads(place.read(name))  # noqa: E731
    server = {"command": "doubled-graph", "args": ["serve", "--tools", "core"]}
    assert load(".mcp.json") == {"mcpServers": {"doubled-graph": server}}
    codex = tomllib.loads(place.read(".codex/config.toml"))
    assert "DOUBLED_GRAPH_HOME" in codex["mcp_servers"]["doubled-graph"].pop("env_vars")
    assert codex == {
        "mcp_optional_startup_grace_ms": 60000,
        "mcp_servers": {"doubled-graph": server | {"startup_timeout_sec": 60}},
    }
    assert "$schema" in load("opencode.json")
    [start] = load(".agents/hooks.json")["doubled-graph"]["SessionStart"]
    assert start["type"] == "command"
    assert load(".gemini/settings.json")["hooks"]["BeforeTool"][0]["hooks"][0]["timeout"] == 30000
    assert list(load(".grok/hooks/doubled-graph.json")["hooks"]) == ["PreToolUse"]
    assert load(".cursor/hooks.json")["version"] == 1
    assert load(".pi/mcp.json")["mcpServers"]["doubled-graph"]["exposure"] == "direct"
    assert load("opencode.json")["mcp"]["doubled-graph"]["command"] == [
        "doubled-graph",
        *server["args"],
    ]
    hermes = yaml.safe_load(place.read(".hermes/config.yaml"))
    assert list(hermes["hooks"]) == ["pre_llm_call", "pre_tool_call"]
    assert [path.name for path in (place.root / ".hermes").iterdir()] == ["config.yaml"]


@pytest.mark.parametrize("agent", AGENTS)
def test_features_come_and_go_independently(place, agent):
    place.write(EXISTING[agent])
    before = tree(place.root)
    place.run("agent", "add", agent)
    plan_add(place.root, [agent], CAPTURE).apply()
    place.run("agent", "remove", agent)
    assert row(place, agent)["capture"] and not row(place, agent)["hooks"]
    plan_remove(place.root, [agent], scope=None).apply()
    assert tree(place.root) == before


@pytest.mark.parametrize("agent", AGENTS)
def test_user_settings_leave_the_project_alone(folder, home, agent):
    before = tree(home)
    assert folder.run("agent", "add", agent, "--user").code == 0
    assert tree(folder.root) == {}
    assert row(folder, agent, "--user")["server"] and row(folder, agent, "--user")["hooks"]
    folder.run("agent", "remove", agent, "--user")
    assert tree(home) == before


def test_project_scope_never_writes_user_settings(folder):
    plan = plan_add(folder.root, AGENTS, scope="project")
    assert not plan.user_edits
    assert any("agent add hermes" in note for note in plan.notes)


def test_dry_run_shows_the_diff_and_writes_nothing(place):
    outcome = place.run("agent", "add", "codex", "hermes", "--dry-run")
    assert "+[mcp_servers.doubled-graph]" in outcome.out and "+  pre_tool_call:" in outcome.out
    assert tree(place.root) == {}


def test_a_server_that_the_user_adapted_is_theirs(place):
    adapted = '{"mcpServers": {"doubled-graph": {"command": "uv", "args": ["run", "x"]}}}'
    place.write({".mcp.json": adapted}).run("agent", "add", "claude")
    assert "differs" in place.run("agent", "remove", "claude").out
    assert tree(place.root) == {".mcp.json": adapted.encode()}


def test_the_block_stays_while_another_agent_is_registered(place):
    place.run("agent", "add", "claude", "codex")
    place.run("agent", "remove", "claude")
    assert "AGENTS.md" in tree(place.root) and "CLAUDE.md" not in tree(place.root)


def test_the_block_that_setup_wrote_stays_until_uninstall(place):
    place.write({"shop/cart.py": "x = 1\n"}).run("setup")
    before = place.read("AGENTS.md")
    place.run("agent", "add", "codex")
    place.run("agent", "remove", "codex")
    assert place.read("AGENTS.md") == before
    place.run("uninstall")
    assert "AGENTS.md" not in tree(place.root)


def test_a_linked_claude_md_needs_no_pointer_and_stays_a_link(place):
    place.write({"AGENTS.md": "Use tabs.\n"})
    (place.root / "CLAUDE.md").symlink_to("AGENTS.md")
    place.run("agent", "add", "claude")
    assert (place.root / "CLAUDE.md").is_symlink() and "@AGENTS.md" not in place.read("AGENTS.md")
    place.run("agent", "remove", "claude")
    assert place.read("CLAUDE.md") == "Use tabs.\n"


def test_a_link_out_of_the_project_is_not_followed(place, home):
    (place.root / ".claude").symlink_to(home)
    assert "outside the repository" in place.run("agent", "add", "claude").err
    assert not (home / "settings.json").exists()


def test_an_old_block_is_renewed_and_the_phase_block_is_kept(place):
    phase = (
        "<!-- doubled-graph:phase:start -->\nphase: migration\n<!-- doubled-graph:phase:end -->\n"
    )
    old = "<!-- doubled-graph:guide:start -->\nstale words\n<!-- doubled-graph:guide:end -->\n"
    place.write({"AGENTS.md": old + phase}).run("agent", "add", "codex")
    assert place.read("AGENTS.md").endswith(phase) and "stale words" not in place.read("AGENTS.md")


def test_half_a_block_is_reported_and_kept(place):
    half = "<!-- doubled-graph:guide:start -->\nMy own notes.\n"
    assert "AGENTS.md:1" in place.write({"AGENTS.md": half}).run("agent", "add", "codex").err
    assert place.read("AGENTS.md") == half


def test_agents_are_detected_by_their_files(folder):
    folder.write({"AGENTS.md": "x", "CLAUDE.md": "x", ".cursor/rules/a.mdc": "x"})
    assert detect_agents(folder.root) == ["claude", "cursor"]


def test_an_unknown_agent_is_named(folder):
    outcome = folder.run("agent", "add", "codx")
    assert outcome.code == 2 and "Did you mean codex?" in outcome.err


def test_what_we_write_passes_a_projects_prettier_check(repo):
    prettier = [program("node"), tool_file("prettier/bin/prettier.cjs")]
    repo.write({"shop/cart.py": "x = 1\n", "AGENTS.md": "# Rules\n\n- Be brief.\n"})
    assert repo.run("setup", "--ci", "github").code == 0
    assert repo.run("agent", "add", *AGENTS).code == 0
    plan_add(repo.root, AGENTS, CAPTURE).apply()
    listed = subprocess.run([*prettier, "-l", "."], cwd=repo.root, capture_output=True, text=True)
    assert (listed.returncode, listed.stdout) == (0, "")


def test_adding_an_agent_before_setup_says_what_is_missing(folder):
    assert "run: doubled-graph setup" in folder.run("agent", "add", "claude").out
    assert "setup" not in folder.declare({"M-A": "a"}).run("agent", "add", "claude").out


def test_user_settings_need_no_trust_in_a_project(folder):
    notes = plan_add(folder.root, ["codex", "grok", "hermes", "pi"], scope="user").notes
    assert {note.split()[0] for note in notes} - {"doubled-graph"} == {"Codex", "Hermes"}
    assert not any("project" in note for note in notes)


@pytest.mark.parametrize(
    ("agent", "file", "text"),
    [
        ("opencode", "opencode.json", '{\n  "$schema": "https://opencode.ai/config.json"\n}\n'),
        ("codex", ".codex/config.toml", "mcp_optional_startup_grace_ms = 10000\n"),
        ("codex", ".codex/config.toml", '#:schema config.json\nmodel = "m"\n'),
    ],
)
def test_a_setting_of_the_users_that_we_would_write_too_stays(place, agent, file, text):
    assert place.write({file: text}).run("agent", "add", agent).code == 0
    assert place.read(file).startswith(text.partition("\n")[0])
    place.run("agent", "remove", agent)
    assert tree(place.root) == {file: text.encode()}


def test_a_server_that_the_user_trusted_as_advised_is_still_ours(place):
    assert '"trust": true' in place.run("agent", "add", "gemini").out
    place.replace(".gemini/settings.json", '"args":', '"trust": true, "args":')
    place.run("agent", "remove", "gemini")
    assert tree(place.root) == {}


@pytest.mark.parametrize("theirs", ["", f"{TOML}\n"])
def test_add_brings_a_registration_of_the_first_release_up_to_date_and_keeps_its_tools(
    place, theirs
):
    former = '[mcp_servers.doubled-graph]\ncommand = "doubled-graph"\nargs = ["serve"]\n'
    place.write({".codex/config.toml": theirs + former})
    assert "agent remove codex" in place.run("agent", "add", "codex").out
    settings = tomllib.loads(renewed := place.read(".codex/config.toml"))
    server = settings["mcp_servers"]["doubled-graph"]
    assert server["args"] == ["serve"] and "DOUBLED_GRAPH_HOME" in server["env_vars"]
    assert settings["mcp_optional_startup_grace_ms"] == 60000
    place.run("agent", "add", "codex")
    assert place.read(".codex/config.toml") == renewed
    place.run("agent", "remove", "codex")
    assert tree(place.root) == ({".codex/config.toml": TOML.encode()} if theirs else {})
    assert "agent remove" not in place.run("agent", "add", "codex").out


def test_setup_wires_every_agent_that_is_named(place):
    place.write({"shop/cart.py": "x = 1\n"}).run("setup", "--ide", "codex", "--ide", "pi")
    rows = place.run("agent", "list", "--json").json["agents"]
    assert [row["name"] for row in rows if row["server"]] == ["codex", "pi"]
