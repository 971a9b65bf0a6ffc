"""Times the context server on a generated repository, and redaction on Python's standard library.

python -m benchmarks.context [--files N]
"""

import argparse
import os
import random
import statistics
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters

from memory_core.jsonio import Json
from memory_core.window.redaction import Redactor
from memory_core.window.tokens import count_text

ROUNDS = 40
CHUNK_CHARS = 6_000
NOUNS = ("order", "user", "invoice", "refund", "cart", "stock", "price", "coupon", "parcel", "review", "seller", "tax")
VERBS = ("get", "list", "create", "update", "cancel", "check", "send", "load")
# For each language: the file around its functions, and one function.
TEMPLATES = {
    "py": ("class {name}:\n{body}", '    @app.get("{route}")\n    def {function}(self, id: int):\n        {work}\n'),
    "java": ("class {name} {{\n{body}}}", '  @GetMapping("{route}")\n  Item {function}(long id) {{ {work}; }}\n'),
    "ts": ("export class {name} {{\n{body}}}", '  @Get("{route}")\n  {function}(id: number) {{ {work}; }}\n'),
    "go": ("package shop\ntype {name} struct{{}}\n{body}", "func {function}(id int) Item {{ {work} }}\n"),
}


def generate(root: Path, count: int) -> list[str]:
    """Few words in many files, so that most queries match most of the repository."""
    chance, paths = random.Random(1), []
    (root / ".gitignore").write_text("".join(f"*.out{number}\nbuild{number}/\n" for number in range(30)))
    for number in range(count):
        suffix, (file, function) = list(TEMPLATES.items())[number % len(TEMPLATES)]
        noun = chance.choice(NOUNS)
        body = "".join(
            function.format(
                route=f"/{noun}s{number}/{verb}/{{id}}",
                function=f"{verb}{noun.title()}{number}",
                work="return " + " + ".join(f"{chance.choice(VERBS)}_{chance.choice(NOUNS)}(id)" for _ in range(12)),
            )
            for verb in VERBS
        )
        name = f"{noun.title()}Service{number}"
        paths.append(f"src/module{number // 25}/{name}.{suffix}")
        (root / paths[-1]).parent.mkdir(parents=True, exist_ok=True)
        (root / paths[-1]).write_text(file.format(name=name, body=body))
    return paths


async def time_server(root: Path, paths: list[str], data: str) -> None:
    def after_an_edit(path: str) -> Json:
        (root / path).write_text((root / path).read_text() + "\n")
        return {"keyword": Path(path).stem}

    def route(path: str) -> Json:
        noun, _, number = Path(path).stem.lower().partition("service")
        return {"endpoint": f"GET /{noun}s{number}/list/7"}

    queries: dict[str, Callable[[str], Json]] = {
        "search_files (a name)": lambda path: {"keyword": Path(path).stem},
        "search_files (a word in every file)": lambda _: {"keyword": "order"},
        "search_files (after an edit)": after_an_edit,
        "get_api_spec (a symbol)": lambda path: {"endpoint": Path(path).stem},
        "get_api_spec (a route)": route,
        "get_file_content": lambda path: {"path": path},
        "prefetch": lambda path: {"task": f"Make {Path(path).stem} refund the coupon when an order is cancelled"},
    }
    arguments = ["-m", "dashboard.cli", "mcp", str(root)]
    server = StdioServerParameters(command=sys.executable, args=arguments, env={**os.environ, "LAPSE_DATA_DIR": data})
    start = time.perf_counter()
    async with Client(server) as client:
        print(f"handshake after {time.perf_counter() - start:.1f} s")
        await client.call_tool("search_files", {"keyword": "order"})
        print(f"first search after {time.perf_counter() - start:.1f} s")
        sample = random.Random(2).sample([path for path in paths if not path.endswith(".go")], ROUNDS)
        for label, arguments_for in queries.items():
            times = []
            for path in sample:
                query, start = arguments_for(path), time.perf_counter()
                result = await client.call_tool(label.split()[0], query)
                times.append(1000 * (time.perf_counter() - start))
                if result.is_error:
                    raise RuntimeError(result.content)
            median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(f"{label:38} median {median:5.1f} ms, 95th percentile {slow:5.1f} ms")


def time_redaction() -> None:
    source = "".join(file.read_text("utf-8") for file in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")))
    chunks = [source[start : start + CHUNK_CHARS] for start in range(0, len(source), CHUNK_CHARS)]

    def milliseconds_each(work: Callable[[str], object]) -> float:
        work(source[:100_000])
        start = time.process_time()
        for chunk in chunks:
            work(chunk)
        return 1000 * (time.process_time() - start) / len(chunks)

    redacting, counting = milliseconds_each(Redactor(b"key").text), milliseconds_each(count_text)
    print(f"redacting 6 KB of source: {redacting:.3f} ms of CPU, {redacting / counting:.2f}x counting its tokens")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=5_000)
    count = parser.parse_args().files
    with tempfile.TemporaryDirectory() as root, tempfile.TemporaryDirectory() as data:
        print(f"{count:,} files, through the MCP SDK's client on stdio")
        anyio.run(time_server, Path(root), generate(Path(root), count), data)
    time_redaction()


if __name__ == "__main__":
    main()
