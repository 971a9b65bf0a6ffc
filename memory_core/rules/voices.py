"""Who is speaking in a block. Only the user, the system prompt and instruction files set rules."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory_core.actions.content import file_text
from memory_core.actions.model import Effect, Verb
from memory_core.actions.paths import is_absolute
from memory_core.rules.prose import HEAD_CHARS, TAIL_CHARS
from memory_core.window.blocks import Mark, Source
from memory_core.window.timeline import Call, Stay

USER, SYSTEM, DECLARED, INSTRUCTIONS = "user", "system", "declared", "instructions"

_FILE_NAME = (
    r"(?:AGENTS?(?:\.override)?|CLAUDE(?:\.local)?|GEMINI|QWEN|CONVENTIONS|copilot-instructions)\.md"
    r"|\.(?:cursor|windsurf|cline|roo)rules|\.goosehints|(?:\.(?:cursor|claude|windsurf|roo)/rules"
    r"|\.clinerules)/[\w.-]{1,80}"
)
_INSTRUCTION_FILE = re.compile(rf"(?:^|/)({_FILE_NAME})$")
_SOMEONE_ELSES = re.compile(
    r"(?:^|/)(?:node_modules|vendor|third_party|site-packages|fixtures?|testdata|templates?|examples?)/"
)
_INJECTED_FILE = re.compile(
    rf"(?:^# |Contents of \S{{0,300}}?|Instructions from:? \S{{0,300}}?|Context from: \S{{0,300}}?)({_FILE_NAME})",
    re.MULTILINE,
)
# What a harness or a paste puts between tags in the user's message.
_FOREIGN_TAG = re.compile(
    r"<((?:system|local-command|command|bash|task|subagent|ide|environment|turn|user-prompt-submit|hook"
    r"|tool)[-_][\w-]{1,30}"
    r"|system|reminder|pr_description|issue(?:_description)?|file(?:_contents?)?|attached_files|logs?|output|stdout"
    r"|stderr|error|"
    r"document|diff|code|pasted\w{0,10})(?: [^<>\n]{0,300})?>"
)
_HARNESS_OPENING = re.compile(
    r"\s*(?:Caveat: The messages below|\[Request interrupted|\[(?:system|automated|auto)[^\]\n]{0,30}\]|OBSERVATION:"
    r"|Base directory for this skill"
    r"|This session is being continued|(?:Here is a |Conversation )?summary of (?:the |our )?(?:\w+ )?conversation"
    r"|Stop hook feedback)",
    re.IGNORECASE,
)
_SLASH_COMMAND = re.compile(r"<command-name>/?(?:[\w-]{1,40}:)?([\w-]{1,60})</command-name>")
# Tools whose result is the user's answer.
_QUESTION_TOOLS = re.compile(r"(?i)ask_?(?:user|followup|human)|request_user_input|^question$")
_PLAN_TOOLS = re.compile(r"(?i)exit_?plan_?mode")


class Speech(NamedTuple):
    origin: str
    text: str


def speeches(stay: Stay) -> Iterator[Speech]:
    block = stay.block
    text = (
        block.text
        if len(block.text) <= HEAD_CHARS + TAIL_CHARS
        else f"{block.text[:HEAD_CHARS]}\n\n{block.text[-TAIL_CHARS:]}"
    )
    if stay.source is Source.SUMMARY:
        return
    if block.mark is Mark.INSTRUCTIONS or _INJECTED_FILE.match(text):
        yield Speech(_file_in(text) or INSTRUCTIONS, text)
    elif stay.source is Source.SYSTEM:
        yield from [Speech(SYSTEM, text)] * (block.mark is Mark.NONE)
    else:
        own, foreign = _split_tags(text)
        for part in foreign:
            if injected := _INJECTED_FILE.search(part):
                yield Speech(injected[1], part[injected.start() :])
        if block.mark is Mark.NONE and own.strip() and not _HARNESS_OPENING.match(own):
            yield Speech(USER, own)


def users_words(stay: Stay) -> str:
    return "\n".join(speech.text for speech in speeches(stay) if speech.origin == USER).strip()


def folder_of(path: str) -> str:
    """The subfolder that an instruction file speaks for, if it lies in one."""
    folder = _INSTRUCTION_FILE.sub("", path)
    return "" if is_absolute(folder) or folder.startswith(".") else folder


def slash_command(stay: Stay) -> str:
    """`/commit-and-push` is the user asking for a commit and a push."""
    command = _SLASH_COMMAND.search(stay.block.text, 0, 1_000)
    return re.sub(r"[-_]+(?:and[-_])?", ", ", command[1]) if command else ""


def instruction_file(call: Call) -> Speech | None:
    """The instruction file that a call read, if its result holds nothing else."""
    shown = [action for action in call.actions if action.effect is not Effect.NONE]
    paths = [action.path for action in shown if action.verb is Verb.READ and _INSTRUCTION_FILE.search(action.path)]
    is_alone = all(action.path in paths or action.argv[:1] in (("ls",), ("pwd",), ("head",)) for action in shown)
    if not paths or not is_alone or call.failed or not call.output or _SOMEONE_ELSES.search(paths[0]):
        return None
    return Speech(paths[0], file_text(call.output))


def answer(call: Call) -> str:
    """What the user said through a tool: an answer to a question, or a verdict on a plan."""
    if call.failed or not call.output:
        return ""
    if _PLAN_TOOLS.search(call.name):
        return "The plan is approved."
    if not _QUESTION_TOOLS.search(call.name):
        return ""
    return ". ".join(re.findall(r'"="([^"]{1,300})"', call.output[:5_000])) or re.sub(
        r"</?\w{1,20}>", "", call.output[:5_000]
    )


def _file_in(text: str) -> str:
    injected = _INJECTED_FILE.search(text, 0, 1_000)
    return injected[1] if injected else ""


def _split_tags(text: str) -> tuple[str, list[str]]:
    own: list[str] = []
    foreign: list[str] = []
    at = 0
    unclosed: set[str] = set()
    for tag in _FOREIGN_TAG.finditer(text):
        if tag.start() < at or tag[1] in unclosed or len(unclosed) > 20:
            continue
        end = text.find(f"</{tag[1]}>", tag.end())
        if end < 0:
            unclosed.add(tag[1])
            continue
        own.append(text[at : tag.start()])
        (own if tag[1] == "command-args" else foreign).append(text[tag.end() : end])
        at = end + len(tag[1]) + 3
    return "\n".join((*own, text[at:])), foreign
