"""`lapse replay`."""

from pathlib import Path
from typing import Annotated

import typer


def replay(
    file: Annotated[Path, typer.Argument(help="An agent's log file.")],
    policy: Annotated[str, typer.Option(help="hybrid, fifo, masking, summary or weighted.")] = "hybrid",
    budget: Annotated[int, typer.Option(min=1, help="The most tokens that a window may hold.")] = 48_000,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Play a log through another memory policy, and estimate what would have changed."""
    import msgspec
    from rich.console import Console

    from memory_core.errors import BadInput
    from memory_core.jsonio import dumps
    from memory_core.logs import read_log
    from memory_core.memory import replay as engine
    from memory_core.memory.policies.registry import resolve_policy
    from memory_core.memory.replay.report import render

    try:
        chosen = resolve_policy(policy)
    except BadInput as error:
        raise typer.BadParameter(error.message, param_hint="--policy") from None
    try:
        recording = engine.record_log(read_log(file))
        result = engine.replay(recording, chosen, budget)
    except BadInput as error:
        typer.echo(f"{file}: {error}", err=True)
        raise typer.Exit(2) from None
    advice = engine.recommend(recording)
    if as_json:
        typer.echo(dumps(msgspec.structs.asdict(result) | {"recommendation": advice}))
    else:
        Console(markup=False, highlight=False, emoji=False).print(render(result, advice), soft_wrap=True)
