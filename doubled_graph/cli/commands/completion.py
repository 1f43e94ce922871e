# START_MODULE_CONTRACT
#   PURPOSE: The `completion` command.
#   SCOPE: Each script only passes the words typed to `completion --after`, and shows the answer.
#   DEPENDS: M-OUTPUT
#   LINKS: M-CLI
#   MAP_MODE: NONE
# END_MODULE_CONTRACT

from argparse import REMAINDER, SUPPRESS, ArgumentParser, Namespace

from doubled_graph.cli.arguments import command
from doubled_graph.cli.completing import candidates
from doubled_graph.output.terminal import one_line, say

_SCRIPTS = {
    "bash": r"""_doubled_graph() {
    local line words=("${COMP_WORDS[@]:1:COMP_CWORD}") typed=()
    # bash makes three words of --flag=value.
    for line in "${words[@]}"; do [[ $line == = ]] || typed+=("$line"); done
    [[ ${COMP_WORDS[COMP_CWORD]} == = ]] && typed+=("")
    COMPREPLY=()
    while IFS= read -r line; do
        COMPREPLY+=("${line%%$'\t'*}")
    done < <(doubled-graph completion bash --after "${typed[@]}" 2>/dev/null)
}
complete -o default -F _doubled_graph doubled-graph""",
    "zsh": r"""#compdef doubled-graph
_doubled-graph() {
    local -a found
    found=(${(f)"$(doubled-graph completion zsh --after "${(@)words[2,CURRENT]}" 2>/dev/null)"})
    found=("${(@)found//:/\\:}")
    found=("${(@)found/$'\t'/:}")
    if (( $#found )); then _describe doubled-graph found; else _files; fi
}
if [[ $funcstack[1] == _doubled-graph ]]; then
    _doubled-graph "$@"
else
    compdef _doubled-graph doubled-graph
fi""",
    "fish": r"""function __doubled_graph
    set -l typed (commandline -opc)
    set -l word (commandline -ct)
    set -l found (doubled-graph completion fish --after $typed[2..] "$word" 2>/dev/null)
    if set -q found[1]
        printf '%s\n' $found
    else
        __fish_complete_path "$word"
    end
end
complete -c doubled-graph -f -a '(__doubled_graph)'""",
}


def configure(parser: ArgumentParser) -> None:
    examples = (
        "completion bash > ~/.local/share/bash-completion/completions/doubled-graph",
        'completion zsh > "${fpath[1]}/_doubled-graph"',
        "completion fish > ~/.config/fish/completions/doubled-graph.fish",
    )
    command(parser, _run, examples=examples, formats=("text",))
    parser.add_argument("shell", choices=tuple(_SCRIPTS), help="your shell")
    parser.add_argument("--after", nargs=REMAINDER, help=SUPPRESS)


def _run(args: Namespace) -> int:
    if args.after is None:
        say(_SCRIPTS[args.shell])
        return 0
    *typed, word = args.after or [""]
    for name, description in candidates(typed, word).items():
        say("\t".join(map(one_line, filter(None, [name, description]))))
    return 0
