"""Each agent's payloads, in its documented shape, through the hook's entry point."""

import contextlib
import io
import json
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest

from doubled_graph.agents.install import plan_add
from doubled_graph.agents.model import CAPTURE
from doubled_graph.agents.session import current_session
from doubled_graph.hooks.call import HookCall
from doubled_graph.hooks.main import main
from tests.agents.transcripts import claude, claude_file, write
from tests.shop import Shop

APPROVE = "doubled-graph gate approve --all --yes"
TOOLS = {
    "claude": ("Edit", "file_path", "Bash"),
    "codex": ("apply_patch", "command", "Bash"),
    "cursor": ("Write", "file_path", "Shell"),
    "gemini": ("replace", "file_path", "run_shell_command"),
    "grok": ("search_replace", "file_path", "run_terminal_command"),
    "hermes": ("write_file", "path", "terminal"),
    "opencode": ("edit", "filePath", "bash"),
    "pi": ("edit", "path", "bash"),
}


def hook(job, agent, payload):
    data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    out = io.StringIO()
    with contextlib.redirect_stdout(out), patch("sys.stdin", io.TextIOWrapper(io.BytesIO(data))):
        assert main([job, "--agent", agent]) == 0
    return json.loads(out.getvalue()) if out.getvalue() else None


def payload(agent, root, tool="", tool_input=None):
    if agent == "grok":
        start = {"hookEventName": "pre_tool_use", "sessionId": "s1", "workspaceRoot": str(root)}
        return {**start, "toolName": tool, "toolInput": tool_input}
    start = {"hook_event_name": "PreToolUse", "session_id": "s1", "cwd": str(root)}
    if agent == "cursor":
        start = {"conversation_id": "s1", "workspace_roots": [str(root)], "cwd": ""}
    return {**start, "tool_name": tool, "tool_input": tool_input}


def edit(shop, path, agent="claude"):
    tool, key, _ = TOOLS[agent]
    value = str(shop.root / path) if agent == "claude" else path
    if tool == "apply_patch":
        value = f"*** Begin Patch\n*** Add File: a.md\n+a\n*** Update File: {path}\n*** End Patch"
    return hook("guard", agent, payload(agent, shop.root, tool, {key: value}))


def shell(shop, command, agent="claude", configured=None):
    call = payload(agent, shop.root, TOOLS[agent][2], {"command": command})
    return hook("guard", configured or agent, call)


def refusal(agent, answer):
    """The reason, read as that agent reads it."""
    if agent in ("claude", "codex"):
        (fields,) = answer.values()
        assert (fields["hookEventName"], fields["permissionDecision"]) == ("PreToolUse", "deny")
        return fields["permissionDecisionReason"]
    if agent == "cursor":
        assert answer["permission"] == "deny"
        return answer["agent_message"]
    assert answer["decision"] == ("deny" if agent in ("gemini", "grok") else "block")
    return answer["reason"]


def silence(agent):
    return {"permission": "allow"} if agent == "cursor" else None


@pytest.fixture
def shop(folder):
    folder.declare({"M-UI": "ui", "M-DB": "db"})
    return folder.write(
        {"ui/cart.py": "import db.rows\n", "ui/page.py": "x = 1\n", "db/rows.py": "y = 1\n"}
    )


@pytest.fixture
def locked(shop):
    shop.git("init", "--quiet", "--template=")
    (finding,) = shop.run("detect-changes", "--scope", "all", "--json").json["drift"][
        "undeclared_dependency"
    ]
    assert shop.run("drift", "record", finding["id"], "--reason", "cache is undecided").code == 0
    return shop


@pytest.mark.parametrize("agent", TOOLS)
def test_a_locked_module_is_refused_with_the_reason(locked, agent):
    reason = refusal(agent, edit(locked, "ui/page.py", agent))
    assert "M-UI is locked" in reason and "cache is undecided" in reason and "\n" not in reason
    assert edit(locked, "db/rows.py", agent) == silence(agent)


@pytest.mark.parametrize("agent", TOOLS)
def test_an_approval_is_refused_and_a_mention_is_not(shop, agent):
    reason = refusal(agent, shell(shop, APPROVE, agent))
    assert "gate approve" in reason and "--yes" not in reason
    assert shell(shop, f"git commit -m '{APPROVE}'", agent) == silence(agent)


def test_the_drift_s_own_file_passes_with_a_warning(locked):
    fields = edit(locked, "ui/cart.py")["hookSpecificOutput"]
    assert "permissionDecision" not in fields
    assert "only to fix that drift" in fields["additionalContext"]


def test_a_lock_covers_new_files_and_other_spellings_but_not_tests(locked):
    (locked.root / "view").symlink_to("ui")
    for path in ("ui/new/file.py", "db/../ui/page.py", "view/page.py"):
        assert refusal("claude", edit(locked, path))
    for path in ("ui/test_page.py", "DRIFT.md", ".grace/graph/main.xml", "../elsewhere.py"):
        assert edit(locked, path) is None


def test_a_patch_sent_through_the_shell_is_an_edit(locked):
    command = "apply_patch <<'END'\n*** Update File: db/rows.py\n*** Move to: ui/rows.py\nEND"
    assert "ui/rows.py" in refusal("codex", shell(locked, command, "codex"))


def test_an_edit_far_from_every_lock_needs_no_second_look_at_the_project(locked, monkeypatch):
    assert edit(locked, "db/rows.py") is None
    monkeypatch.delattr("doubled_graph.hooks.locks.judge_edit")
    assert edit(locked, "db/new.py") is None


@pytest.mark.parametrize("how", ["by its LINKS", "by the graph", "by a new entry"])
def test_a_file_that_comes_under_a_lock_is_refused_at_once(locked, how):
    assert edit(locked, "db/rows.py") is None
    if how == "by its LINKS":
        header = "# START_MODULE_CONTRACT\n#   LINKS: M-UI\n# END_MODULE_CONTRACT\n"
        locked.write({"db/other.py": header})
    elif how == "by the graph":
        locked.write({"db/other.py": "z = 1\n"})
        locked.declare({"M-UI": "ui, db/other.py", "M-DB": "db"})
    else:
        locked.append("DRIFT.md", "\n## D-9 M-DB by hand\n")
    assert "is locked by" in refusal("claude", edit(locked, "db/other.py"))


def test_drift_that_comes_back_locks_its_module_whatever_the_heading_says(locked):
    locked.write({"DRIFT.md": locked.read("DRIFT.md").replace("M-UI", "M-DB"), "ui/cart.py": ""})
    assert edit(locked, "ui/page.py") is None
    locked.write({"ui/cart.py": "import db.rows\n"})
    assert "is locked by" in refusal("claude", edit(locked, "ui/page.py"))


def test_reading_a_locked_file_is_free(locked):
    call = payload("grok", locked.root, "read_file", {"file_path": "ui/page.py"})
    assert hook("guard", "cursor", call) is None


def test_a_lock_ends_when_its_drift_is_mended(locked):
    assert edit(locked.write({"ui/cart.py": "z = 1\n"}), "ui/page.py") is None


def test_a_lifted_lock_lets_edits_through(locked):
    entry = locked.read("DRIFT.md").split("## D-")[1][:8]
    lift = ("drift", "unlock", f"D-{entry}", "--for", "1h", "--reason", "hotfix", "--yes")
    assert locked.run(*lift).code == 0
    assert edit(locked, "ui/page.py") is None


def test_an_entry_written_by_hand_locks_in_any_encoding(shop):
    entry = "## D-007 — M-DB contract_mismatch (2031-03-09)\r\n\r\n**Reason:** ask Operations\r\n"
    shop.write({"docs/DRIFT.md": entry.encode("utf-16")})
    assert "ask Operations" in refusal("claude", edit(shop, "db/rows.py"))


def test_a_broken_graph_is_said_aloud_and_stops_no_edit(locked):
    answer = edit(locked.write({".grace/graph/main.xml": "<broken"}), "ui/page.py")
    assert "graph/main.xml" in answer["systemMessage"]
    assert "permissionDecision" not in answer["hookSpecificOutput"]


@pytest.mark.parametrize("agent", ["grok", "cursor"])
def test_a_borrowed_hook_answers_its_caller(shop, agent):
    assert refusal(agent, shell(shop, APPROVE, agent, configured="claude"))


@pytest.mark.parametrize("job", ["brief", "capture", "guard", "handoff", "unknown"])
@pytest.mark.parametrize(
    "data",
    [b"", b"\xff{", b"[]", b'{"hookEventName":"stop","sessionId":"g1"}', b'{"tool_input": 3}'],
)
def test_a_strange_payload_gets_silence(folder, monkeypatch, job, data):
    monkeypatch.chdir(folder.root)
    assert hook(job, "claude", data) is None


@pytest.mark.parametrize("arguments", [[], ["--what"], ["guard", "--agent"], ["guard", "-x"]])
def test_strange_arguments_exit_zero(arguments):
    done = subprocess.run(["doubled-graph-hook", *arguments], input=b"{}", capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")


CLOSED = "## D-007 M-UI contract_mismatch\n\n**Status:** closed\n"


def test_reopening_an_entry_locks_again(shop):
    assert edit(shop.write({"DRIFT.md": CLOSED}), "ui/page.py") is None
    shop.write({"DRIFT.md": CLOSED.replace("closed", "opened")})
    assert "D-007" in refusal("claude", edit(shop, "ui/page.py"))


def test_a_drift_file_that_git_no_longer_ignores_locks_again(locked):
    assert edit(locked.write({".gitignore": "DRIFT.md\n"}), "ui/page.py") is None
    assert "M-UI is locked" in refusal(
        "claude", edit(locked.write({".gitignore": ""}), "ui/page.py")
    )


@pytest.mark.parametrize("drift", ["# Drift\n\nNothing is open.\n", CLOSED])
@pytest.mark.parametrize(("agent", "tool"), [*((name, "Edit") for name in TOOLS), ("pi", "bash")])
def test_with_nothing_to_do_nothing_slow_is_imported(shop, drift, agent, tool):
    assert edit(shop.write({"DRIFT.md": drift}), "ui/page.py") is None
    script = "import sys; from doubled_graph.hooks.main import main; main(); print(*sys.modules)"
    given = {"file_path": "ui/page.py", "command": "doubled-graph check"}
    call = json.dumps(payload(agent, shop.root, tool, given))
    # Without `site`, which in some installs imports slow modules itself.
    run = [sys.executable, "-S", "-c", script, "guard", "--agent", agent]
    source = Path(__file__).parents[2]
    done = subprocess.run(run, input=call, capture_output=True, text=True, cwd=source)
    loaded = {name.removeprefix("doubled_graph.") for name in done.stdout.split()}
    assert "hooks.guard" in loaded and "could not" not in done.stdout + done.stderr
    assert not {"argparse", "msgspec", "pathlib", "subprocess", "tree_sitter", "typing"} & loaded
    of_agents = {name for name in loaded if name.startswith(("agents.", "project"))}
    assert of_agents == {"agents.base", "agents.table", f"agents.{agent}"}


@pytest.mark.parametrize("agent", sorted(TOOLS.keys() - {"grok"}))
def test_a_session_starts_with_the_brief_and_the_handoff(shop, agent):
    shop.run("conversation", "decide", "Keep prices in cents", "--rationale", "rounding")
    answer = hook("brief", agent, payload(agent, shop.root / "ui"))
    key = {"cursor": "additional_context"}.get(agent, "context")
    if agent in ("claude", "codex", "gemini"):
        answer, key = answer["hookSpecificOutput"], "additionalContext"
        assert answer["hookEventName"] == "SessionStart"
    assert "M-DB (db): The db part." in answer[key]
    assert answer[key].count("Keep prices in cents") == 1


def test_hermes_is_briefed_on_its_first_turn_only(shop):
    call = payload("hermes", shop.root)
    assert hook("brief", "hermes", {**call, "extra": {"is_first_turn": True}})
    assert hook("brief", "hermes", {**call, "extra": {"is_first_turn": False}}) is None


def test_the_handoff_comes_once_whichever_hooks_are_there(folder):
    folder.run("conversation", "decide", "Keep prices in cents", "--rationale", "rounding")
    plan_add(folder.root, ["claude"], CAPTURE).apply()
    call = payload("claude", folder.root)
    assert "Keep prices in cents" in str(hook("handoff", "claude", call))
    folder.run("agent", "add", "claude")
    assert hook("handoff", "claude", call) is None
    assert "Keep prices in cents" in str(hook("brief", "claude", call))


def test_cursor_is_not_briefed_twice(shop):
    call = payload("cursor", shop.root)
    assert hook("brief", "claude", call)["additional_context"]
    shop.run("agent", "add", "cursor")
    assert hook("brief", "claude", call) is None


def test_a_belief_gets_the_session_that_recorded_it(shop, monkeypatch):
    shell(shop, "doubled-graph belief add 'amounts are cents' --anchor total", "gemini")
    other = payload("codex", shop.root, "mcp__doubled-graph__record_belief", {"belief": "in UTC"})
    hook("guard", "codex", {**other, "session_id": "s2"})
    assert current_session(shop.root, "amounts are cents") == ("gemini", "s1")
    assert current_session(shop.root, "in UTC") == ("codex", "s2")
    assert current_session(shop.root, "typed by a person") == ("", "")
    monkeypatch.setenv("CODEX_THREAD_ID", "t9")
    assert current_session(shop.root, "no hook saw this") == ("codex", "t9")


HOSTS = {
    "pi": """
        const on = {};
        plugin({ on: (name, handler) => (on[name] = handler) });
        const sessionManager = { getSessionId: () => "s1", getSessionFile: () => undefined };
        const ctx = { cwd: process.cwd(), sessionManager };
        const started = await on.before_agent_start({ systemPrompt: "" }, ctx);
        context = started?.systemPrompt;
        refused = (await on.tool_call({ toolName: "bash", input }, ctx))?.reason;
    """,
    "opencode 1": """
        const hooks = await plugin.server({ directory: process.cwd() }), system = [];
        await hooks["experimental.chat.system.transform"]({ sessionID: "s1" }, { system });
        context = system[0];
        await hooks["tool.execute.before"]({ tool: "bash", sessionID: "s1" }, { args: input })
          .catch((error) => (refused = error.message));
    """,
    "opencode 2": """
        const on = {}, system = [], domain = { hook: (name, handler) => (on[name] = handler) };
        const location = { directory: process.cwd() };
        await plugin.setup({ location, tool: domain, session: domain });
        await on.context({ sessionID: "s1", system });
        context = system[0]?.text;
        await on["execute.before"]({ tool: "shell", sessionID: "s1", input })
          .catch((error) => (refused = error.message));
    """,
}


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
@pytest.mark.parametrize("host", HOSTS)
def test_the_plugins_call_the_hook_and_survive_its_absence(shop, host):
    shop.run("agent", "add", host.split()[0])
    (plugin,) = shop.root.rglob("doubled-graph-guard.js")
    driver = (
        f'import plugin from "./plugin.mjs";\nconst input = {{ command: "{APPROVE}" }};\n'
        f"let context, refused;\n{HOSTS[host]}\n"
        "console.log(JSON.stringify({ context, refused }));"
    )
    outside = shop.root.parent
    (outside / "plugin.mjs").write_bytes(plugin.read_bytes())
    (outside / "host.mjs").write_text(driver)
    run = [shutil.which("node"), outside / "host.mjs"]
    seen = json.loads(subprocess.check_output(run, cwd=shop.root))
    assert "M-DB" in seen["context"] and "person's decision" in seen["refused"]
    assert json.loads(subprocess.check_output(run, cwd=shop.root, env={"PATH": str(outside)})) == {}


@pytest.mark.parametrize("start", ["cd ui && ", "cd 'ui' && ", ""])
def test_a_patch_is_placed_by_the_folder_that_it_runs_in(repo, start):
    shop = Shop.open(repo)
    shop.lock()
    command = f"{start}apply_patch <<E\n*** Begin Patch\n*** Update File: cart.py\nE"
    tool_input = {"command": command, "workdir": "" if start else "ui"}
    answer = hook("guard", "codex", payload("codex", shop.root, "Bash", tool_input))
    assert "Do not edit ui/cart.py" in refusal("codex", answer)


@pytest.mark.parametrize(
    ("agent", "path", "is_refused"),
    [
        ("gemini", "page.py", True),
        ("gemini", "@/ui/page.py", True),
        ("gemini", "rows.py", False),
        ("gemini", "db/page.py", False),
        ("pi", "@ui/new.py", True),
        ("pi", "file://{root}/ui/pag%65.py", True),
        ("pi", "page.py", False),
        ("opencode", "@ui/new.py", False),
    ],
)
def test_a_path_is_read_as_its_agent_reads_it(locked, agent, path, is_refused):
    assert bool(edit(locked, path.format(root=locked.root), agent)) == is_refused


def test_cursors_folder_on_windows_loses_its_leading_slash():
    assert HookCall({"workspace_roots": ["/c:/src/shop"]}, "cursor").cwd == "c:/src/shop"
    assert HookCall({"workspace_roots": ["/c/src/shop"]}, "cursor").cwd == "/c/src/shop"


def test_gemini_announcing_a_compression_before_each_request_starts_nothing(shop):
    shop.run("conversation", "init")
    announced = {"hook_event_name": "PreCompress", "cwd": str(shop.root)}
    with patch("doubled_graph.conversation.capture.start_detached") as start:
        hook("capture", "gemini", announced | {"trigger": "auto"})
        hook("capture", "gemini", announced | {"trigger": "manual"})
    assert start.call_count == 1


def test_antigravity_is_briefed_and_always_answered(shop):
    call = {"conversationId": "c1", "workspacePaths": [str(shop.root)]}
    [step] = hook("brief", "antigravity", call)["injectSteps"]
    assert "M-UI" in step["systemMessage"]["systemMessage"]
    assert hook("capture", "antigravity", call) == {}


def test_only_a_person_includes_a_session_in_a_shared_memory(shop):
    assert "memory review" in refusal(
        "pi", shell(shop, "doubled-graph memory review --include=s1", "pi")
    )
    assert shell(shop, "doubled-graph memory review --exclude s1", "pi") is None


def test_health_says_which_hooks_have_fired_and_when_a_turn_was_captured(shop):
    shop.run("agent", "add", "claude", "grok")
    shop.run("conversation", "enable-hooks", "--agent", "claude")
    edit(shop, "ui/page.py"), edit(shop, "ui/page.py", "grok")
    write(claude_file(shop.root), claude("user", "u1", "Hello", cwd=shop.root))
    shop.run("conversation", "sync")
    rows = shop.run("health", "--json").json["agent_activity"]
    fired = [(r["agent"], h["event"]) for r in rows for h in r["hooks"] if h["last_fired"]]
    assert fired == [("claude", "PreToolUse"), ("grok", "PreToolUse")]
    text = " ".join(shop.run("health").out.split())
    assert "claude, last captured 2026-03-02 09:00Z" in text
    assert "Stop capture last fired never" in text


def test_a_clone_that_has_the_hooks_and_no_log_is_told_so(shop):
    shop.git("init", "--quiet", "--template=")
    shop.run("conversation", "enable-hooks", "--agent", "pi")

    def told():
        texts = [shop.run(*words.split()).text for words in ("init-hooks", "agent list", "health")]
        texts += [str(hook(job, "pi", payload("pi", shop.root))) for job in ("brief", "handoff")]
        return {"capture is off here" in text for text in texts}

    assert told() == {False}
    shutil.rmtree(shop.root / ".conversation-esaa")
    assert told() == {True}
