"""What a command or an unknown tool does, judged by its name. In each table the first match wins."""

import re
from collections.abc import Sequence
from functools import lru_cache

from memory_core.actions.argv import launched
from memory_core.actions.model import Action, Effect
from memory_core.jsonio import Json

LOCAL_HOST = re.compile(r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0)")
_HTTP = r"(?:curl|wget|https?|xh|gh api)"
_PACKAGES = r"(?:npm|pnpm|yarn|bun|pip[\d.]*|uv(?: pip)?|poetry|cargo|go|gem|bundle|composer|apt(?:-get)?|brew|conda)"
_STATE = r"(?:healthz?|status|readyz?|livez|ping|metrics|progress|(?:job|run|build|task|operation|pipeline)s?)"
# Patterns for the start of a command line, which ends with a space.
_COMMANDS = (
    (Effect.FETCH, r"(?:\S+ ){1,3}(?:--help|--version) |man "),
    (Effect.RUN, r".* --dry-run\b"),
    (Effect.FETCH, rf"{_HTTP} .*(?:(?:-X|--method|--request) ?GET |(?:graphql|search|query)\b(?!.*mutation))"),
    (Effect.SIDE_EFFECT, r"(?:gh|glab|hub|tea|jira|linear) \S+ (?:create|new|comment|note|review) |gh workflow run "),
    (Effect.CHANGE, rf"{_HTTP} (?:.* )?(?:-X ?|--method[ =]|--request[ =])?(?:PUT|PATCH|DELETE) "),
    (Effect.RUN, rf"{_HTTP} .*/(?:login|auth|oauth|token|completions|messages|embeddings|mcp|rpc)\b"),
    (Effect.SIDE_EFFECT, rf"{_HTTP} (?:.* )?(?:-X ?|--method[ =]|--request[ =])?POST "),
    (Effect.SIDE_EFFECT, r"curl (?:.* )?(?:-d|-F|--data\S*|--json|--form) |gh api .* (?:-[fF]|--field) "),
    (Effect.SIDE_EFFECT, rf"{_PACKAGES} publish |twine upload |gem push |(?:sendmail|mailx?|mutt|msmtp|swaks) "),
    (Effect.SIDE_EFFECT, r"aws \S+ (?:send-|publish|create-|run-instances|start-)|(?:stripe|twilio) \S+ create "),
    (Effect.SIDE_EFFECT, r"(?:psql|mysql|sqlite3|mongosh) .*(?i:insert into |insertOne|insertMany)"),
    (Effect.POLL, r"(?:sleep|wait|watch|ps|pgrep|top|jobs|lsof|netstat|ss|date|uptime|d[fu]|free|ping|nc|pwd|whoami) "),
    (Effect.POLL, r"(?:nvidia-smi|squeue|sacct|qstat|journalctl|dmesg|pg_isready|tmux|test|stat) |(?:which|where) "),
    (Effect.POLL, r"redis-cli .*\b(?i:ping|info|dbsize|[lx]len|[sz]card|ttl)\b|rabbitmqctl list|celery .*inspect "),
    (Effect.POLL, r"(?:psql|mysql|mongosh) .*(?i:pg_stat_|pg_locks|processlist|replica status|currentOp|select 1\b)"),
    (Effect.POLL, r"git (?:status|branch|remote|rev-parse|rev-list|fetch|ls-remote|(?:stash|worktree) list|reflog) "),
    (Effect.POLL, r"git diff (?:-\S* |HEAD )*$|git diff .*--(?:stat|check|name-\w+)|git log (?:--\S* )*-(?:n ?)?1 "),
    (Effect.POLL, r"(?:gh|glab) (?:run|ci|auth|pr (?:checks|list)) |gh pr view .*(?i:state|status|mergeable|checks)"),
    (Effect.POLL, r"(?:docker|podman|docker-compose)(?: compose)? (?:ps|logs|inspect|stats) |tail (?:.* )?-[fF] "),
    (Effect.POLL, r"(?:kubectl|oc) (?:.* )?(?:get|describe|logs|rollout|top|wait) |aws \S+ (?:describe-|wait|tail)"),
    (Effect.POLL, rf"{_HTTP} .*/{_STATE}\b|(?:systemctl|supervisorctl|pm2) (?:is-|list|logs)|gcloud .* describe "),
    (Effect.RUN, rf"{_HTTP} .*{LOCAL_HOST.pattern}"),
    (Effect.FETCH, r"(?:rg|[ef]?grep|ag|ack|find|fd|ls|tree|wc|file|diff|cmp|type|jq|yq|awk|sed|xxd|od) "),
    (Effect.FETCH, r"(?:cat|head|tail|nl|less|more|bat|strings|pydoc\d?|pdftotext|ast-grep|zcat|dir|Select-String) "),
    (Effect.FETCH, r"git (?:log|show|diff|blame|grep|ls-files|ls-tree|cat-file|shortlog|describe) "),
    (Effect.FETCH, rf"{_HTTP} |(?:gh|glab) \S+ (?:view|list|diff) |{_PACKAGES} (?:show|view|info|list|ls|why|doc) "),
    (Effect.FETCH, r"(?:psql|mysql|sqlite3) .*(?:\\d|\.schema|\.tables|(?i:describe |show ))"),
    (Effect.POLL, r"(?:\S+ ){0,3}(?:\S*[_/:-])?(?:status|wait|poll|health)(?:[_.-]\S*)? "),
    (Effect.POLL, r"(?!git |echo |printf )\S+ (?:ls|ps|list|logs|devices|ping|top) "),
    (Effect.NONE, r"(?:cd|pushd|popd|echo|printf|true|false|:|export|set|unset|source|\.|clear|exit|sort|uniq|cut) "),
    (Effect.NONE, r"(?:for|tr|column|tee|xargs|local|declare|read|break|continue|basename|dirname|seq|submit) "),
    (Effect.RUN, r".* --(?:check|diff)\b"),
    (Effect.SIDE_EFFECT, r"(?!git |.*test)(?:\S+ ){0,2}(?:\S*[/:])?(?:send|notify|charge|refund|announce)[_.-]"),
    (
        Effect.POLL,
        r"git (?:merge-base|merge-tree|for-each-ref|show-ref|tag (?:-l|--list|$)|config (?:--get|--list|-l))",
    ),
    (Effect.CHANGE, r"git "),
    (Effect.CHANGE, rf"{_PACKAGES} (?:install|i|ci|add|remove|uninstall|update|upgrade|sync|get|mod|fmt|link) "),
    (Effect.CHANGE, r"(?:mkdir|rmdir|touch|chmod|chown|ln|tar|unzip|rsync|kill|pkill|killall|black|isort|rustfmt) "),
    (Effect.CHANGE, r".* --(?:fix|write)\b|gofmt .*-w |(?:\S+ ){1,2}(?:format|fmt|generate|clean|restart|up|down) "),
    (Effect.CHANGE, r"(?:\S+ ){1,2}(?:migrate|makemigrations|apply|start|stop|merge|close|edit|delete) "),
)
_COMMAND = re.compile("|".join(f"({pattern})" for _, pattern in _COMMANDS), re.DOTALL)

# Runs the rest of the line on another machine or in a container.
_REMOTE = re.compile(
    r"ssh (?:-[iplFJo] \S+ |-\S+ )*\S+ |(?:kubectl|oc) .*?exec .*?-- "
    r"|(?:docker|podman|docker-compose)(?: compose)? exec (?:-[euw] \S+ |-\S+ )*\S+ "
)

_LOOKING = "get list read fetch search find query lookup look show view describe grep glob retrieve load browse inspect"
# Words in a tool's name. An entry with two sets needs a word from each.
_TOOL_WORDS = (
    (Effect.NONE, "todo todos todowrite todoread think plan finish done complete completion ask question", ""),
    (Effect.POLL, "wait poll sleep watch ping heartbeat screenshot snapshot now clock", ""),
    (Effect.POLL, "status state progress health", f"{_LOOKING} check git job build task ci run deploy deployment"),
    (Effect.POLL, "job jobs run runs pipeline deployment build operation agents inbox time", "get check list current"),
    (Effect.POLL, "pod pods container containers process processes logs metrics queue", "get check list tail"),
    (Effect.FETCH, _LOOKING, ""),
    (Effect.RUN, "embedding embeddings", ""),
    (Effect.RUN, "test tests pytest lint compile typecheck diagnostics", "run execute"),
    (Effect.CHANGE, "create send", "directory dir folder branch tab tabs session keys input terminal team agent"),
    (Effect.POLL, "wakeup", ""),
    (Effect.SIDE_EFFECT, "create send post publish submit charge refund pay transfer notify invite book reply", ""),
    (Effect.SIDE_EFFECT, "schedule trigger insert append tweet enqueue register reserve purchase provision", ""),
    (Effect.SIDE_EFFECT, "add open file new place make", "issue ticket bug comment order pr request payment note row"),
    (Effect.CHANGE, "update set delete remove edit write save move rename merge close install apply deploy upload", ""),
    (Effect.CHANGE, "click type press scroll navigate fill hover kill stop start restart add commit push replace", ""),
    (Effect.POLL, "status progress health", ""),
    (Effect.SIDE_EFFECT, "comment email mail sms alert", ""),
    (Effect.RUN, "run exec execute test tests pytest build lint compile check validate eval python diagnostics", ""),
)
_TOOL_SETS = [(effect, frozenset(one.split()), frozenset(two.split())) for effect, one, two in _TOOL_WORDS]
# The arguments with which Codex and Claude Code send a message to another agent, which nobody else sees.
_TO_AN_AGENT = (
    frozenset({"target", "message"}),
    frozenset({"to", "summary", "message"}),
    frozenset({"recipient", "type"}),
)
_EFFECT_OF_METHOD = {"POST": Effect.SIDE_EFFECT, "PUT": Effect.CHANGE, "PATCH": Effect.CHANGE, "DELETE": Effect.CHANGE}
_CHECK = re.compile(
    r"\b(?:pytest|unittest|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|tsc|mvnw?|gradlew?|make|cmake|ninja|mypy|ruff"
    r"|eslint|clippy|tests?|build|compile|check|typecheck|vet|lint)\b"
)
_RECORD_KEEPING = {("git", subcommand) for subcommand in ("add", "commit", "push", "tag")}
_INSERTION = re.compile(r"\s*insert\s+into\b", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def of_command(argv: Sequence[str]) -> Effect:
    line = launched(argv)
    remote = _REMOTE.match(line)
    if remote and (effect := _of_line(line[remote.end() :])) in (Effect.POLL, Effect.SIDE_EFFECT):
        return effect
    return _of_line(line)


def _of_line(line: str) -> Effect:
    row = _COMMAND.match(line)
    return _COMMANDS[row.lastindex - 1][0] if row and row.lastindex else Effect.RUN


def changes_files(action: Action) -> bool:
    """Whether a test or a build could come out differently after it."""
    return action.effect is Effect.CHANGE and action.argv[:2] not in _RECORD_KEEPING


def is_check(action: Action) -> bool:
    """Whether it runs tests, a build or a linter."""
    name = " ".join(launched(action.argv).split()[:3]) if action.argv else " ".join(name_words(action.tool))
    return action.effect is Effect.RUN and _CHECK.search(name) is not None


def of_tool(name: str, arguments: Json) -> Effect:
    if effect := _EFFECT_OF_METHOD.get(str(arguments.get("method"))[:10].upper()):
        return effect
    if any(keys <= arguments.keys() for keys in _TO_AN_AGENT):
        return Effect.NONE
    if _INSERTION.match(str(arguments.get("query") or arguments.get("sql"))):
        return Effect.SIDE_EFFECT
    return _of_name(own_name(name))


@lru_cache(maxsize=1_024)
def _of_name(name: str) -> Effect:
    words = name_words(name)
    return next((effect for effect, one, two in _TOOL_SETS if words & one and (not two or words & two)), Effect.FETCH)


def name_words(name: str) -> frozenset[str]:
    return frozenset(word.lower() for word in _WORD.findall(own_name(name)))


def own_name(name: str) -> str:
    """Without the server or namespace of `mcp__files__read_file` or `functions.shell`."""
    return name[-200:].rpartition("__")[2].rpartition(".")[2]
