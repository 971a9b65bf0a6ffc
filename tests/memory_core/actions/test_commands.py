import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_core.actions import Interpreter, describe
from memory_core.actions.labels import describe_action
from memory_core.actions.tools import ARGUMENTS


def run(command):
    return Interpreter().actions("bash", {"command": command})


@pytest.mark.parametrize(
    ("command", "done"),
    [
        ("cat a b", ["read a", "read b"]),
        ("cat < a", ["read a"]),
        ("head -n20 a; head --lines=5 b; head c", ["read a:1-20", "read b:1-5", "read c:1-10"]),
        ("tail -3 a; tail -n +7 b", ["read a (last 3 lines)", "read b:7-"]),
        ("nl -ba a | sed -n '10,$p' | head -2", ["read a:10-11"]),
        ("cat a | grep x", ["cat a"]),
        ("cat a > b", ["write b"]),
        ("make > out.log 2>&1 && make 2> /dev/null", ["make", "write out.log", "make"]),
        ("echo x | tee -a a b", ["edit a", "edit b"]),
        ("cd web && rm -rf dist -- -x", ["delete web/dist", "delete web/-x"]),
        ("(cd web; rm a); rm b", ["delete web/a", "delete b"]),
        ("git mv a b; cp a c d/", ["write b", "delete a", "write d/a", "write d/c"]),
        ("git -C web rm a; git rm --cached b", ["delete web/a", "git rm --cached b"]),
        ("F=src/a.py; sed -i '' -e 1d \"$F\"", ["edit src/a.py"]),
        ("sudo -u x env A=b timeout 5 /bin/bash -lc 'git --no-pager push'", ["git push"]),
        ("if true; then for f in x; do git push; done; fi", ["git push"]),
        ('echo "$(git push)"', ["git push"]),
        ("echo 'git push' # git push", []),
        ("grep -r 'rm -rf a' .", ["grep -r 'rm -rf a' ."]),
        ("cat > a <<'EOF' && git add a\nrm b\nEOF", ["write a", "git add a"]),
        ("bash <<EOF\nrm b\nEOF", ["delete b"]),
        ("python -c \"open('a', 'w').write(open('b').read())\"", ["edit a"]),
    ],
)
def test_what_a_script_does(command, done):
    told = [action for action in run(command) if action.effect != "none" or action.argv[:2] == ("git", "push")]
    assert list(map(describe_action, told)) == done


def test_wrappers_are_kept_apart_from_the_command():
    (action,) = run("CI=1 sudo -E uv run pytest")
    assert (action.prefix, action.argv) == (("CI=1", "sudo", "-E"), ("uv", "run", "pytest"))


@pytest.mark.parametrize(
    ("command", "content"),
    [
        ("cat <<'E' > a\n\n  $x\nE", "\n  $x\n"),
        ("cat > a <<-E\n\tx\n\tE", "x\n"),
        ("echo -n hi > a", "hi"),
        (r"printf 'a\tb\n' > a", "a\tb\n"),
        ("tee a <<< 'x y'", "x y\n"),
        ("date > a", None),
    ],
)
def test_written_content(command, content):
    assert run(command)[-1].content == content


def test_a_cd_by_itself_lasts_and_one_in_a_chain_does_not():
    interpreter = Interpreter()
    paths = [interpreter.actions("bash", {"command": c})[-1].path for c in ("cd x && cat a", "cat a", "cd y", "cat a")]
    assert paths == ["x/a", "a", "", "y/a"]


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]), min_size=1), max_size=5))
def test_quoted_words_come_back_as_they_were(words):
    (action,) = run(shlex.join(["tool", *words]))
    assert action.argv == ("tool", *words)


@settings(max_examples=300)
@given(st.lists(st.text("aE \t\\$(){}`'\"#<>|&;界", max_size=6), min_size=1, max_size=4))
def test_a_quoted_heredoc_is_written_as_it_stands(lines):
    content = "".join(f"{line}\n" for line in lines)
    written, after = run(f"cat > a <<'EOF'\n{content}.\nEOF\nrm b")
    assert (written.content, after.path) == (f"{content}.\n", "b")


PIECES = shlex.split("""cat sed -i -n git checkout -- a.py cd tee head patch python -c bash sudo mv s/a/b/ 1,2p echo""")
PIECES += ["<<E", "\nE\n", "|", "&&", ">", ">>", "(", ")", "$(", "'", '"', "`", "\\", "\n", "=", "{", "}", "界", "\0"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_any_script_gives_actions(pieces):
    assert run(" ".join(pieces))


VALUES = st.recursive(st.none() | st.integers() | st.text(max_size=8), lambda inner: st.lists(inner, max_size=3))
KEYS = st.sampled_from([name for names in ARGUMENTS.values() for name in names.split()[:2]])
TOOLS = st.sampled_from(["read", "edit", "write", "insert", "move_file", "patch", "file_editor", "bash", "exec", "x"])


@settings(max_examples=300)
@given(TOOLS, st.dictionaries(KEYS, VALUES))
def test_arguments_of_any_type_give_actions_and_a_label(name, arguments):
    assert describe(name, arguments, Interpreter().actions(name, arguments))
