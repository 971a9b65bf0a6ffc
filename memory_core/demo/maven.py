"""A simulated `mvn test`. It runs no Java: it checks the files on disk, and writes the log that Maven would."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from memory_core.demo import shop

_FRAMES = (
    "org.springframework.test.util.AssertionErrors.fail(AssertionErrors.java:39)",
    "org.springframework.test.web.servlet.MockMvc$1.andExpect(MockMvc.java:214)",
    "java.base/java.lang.reflect.Method.invoke(Method.java:580)",
    "org.junit.platform.commons.util.ReflectionUtils.invokeMethod(ReflectionUtils.java:728)",
    "org.junit.jupiter.engine.execution.MethodInvocation.proceed(MethodInvocation.java:60)",
    "org.apache.maven.surefire.junitplatform.JUnitPlatformProvider.execute(JUnitPlatformProvider.java:188)",
)
_RULE = "[INFO] " + "-" * 72


def run_tests(root: Path, started: datetime, quiet: bool) -> str:
    """`quiet` leaves out the application's own logging, as `mvn -q` does."""
    dice = Random(started.isoformat())
    lines = ["[INFO] Scanning for projects...", "[INFO] Building shop-api 4.2.0-SNAPSHOT", "[INFO]  T E S T S"]
    failures, total = dict(_failures(root)), 0
    for place, resource in enumerate(shop.RESOURCES):
        test, verbs = f"com.shop.controller.{resource.name}ControllerTest", ["list", *shop.operations(resource)]
        lines.append(f"[INFO] Running {test}")
        if not quiet:
            lines += _logging(resource.name.lower(), verbs, started + timedelta(seconds=2 * place), dice)
        failed = resource.name in failures
        counts = f"Tests run: {len(verbs)}, Failures: {int(failed)}, Errors: 0, Skipped: 0"
        lines.append(
            f"[{'ERROR' if failed else 'INFO'}] {counts}, Time elapsed: {dice.uniform(1, 2):.3f} s -- in {test}"
        )
        if failed:
            lines += [f"[ERROR] {test}.{failures[resource.name]}", *(f"\tat {frame}" for frame in _FRAMES)]
        total += len(verbs)
    level, verdict = ("ERROR", "FAILURE") if failures else ("INFO", "SUCCESS")
    totals = f"[{level}] Tests run: {total}, Failures: {len(failures)}, Errors: 0, Skipped: 0"
    ending = [totals, _RULE, f"[INFO] BUILD {verdict}", _RULE, f"[INFO] Total time:  {dice.uniform(38, 44):.3f} s"]
    return "\n".join([*lines, "[INFO] Results:", *ending, f"Exit code: {int(bool(failures))}"])


def _failures(root: Path) -> Iterator[tuple[str, str]]:
    """A controller's contract test runs once the controller answers with the envelope."""

    def text(path: str) -> str:
        return (root / path).read_text(encoding="utf-8")

    def inclusion(path: str) -> str:
        return (text(path) + text(shop.JACKSON_CONFIG)).partition("JsonInclude.Include.")[2].partition(")")[0]

    migrated = {r.name for r in shop.RESOURCES if "ApiResponse" in text(shop.controller_path(r.name))}
    has_column = any("total_cents" in file.read_text(encoding="utf-8") for file in (root / shop.MIGRATIONS).iterdir())
    if "User" in migrated and inclusion(shop.API_RESPONSE) != "NON_NULL":
        yield (
            "User",
            _json_failure("successHasNoErrorKey", '"$.error" should be absent but was null', "api.ApiResponse"),
        )
    if "Order" in migrated and not has_column and "@Transient" not in text(shop.model_path("Order")):
        error = 'org.h2.jdbc.JdbcSQLSyntaxErrorException: Column "total_cents" not found in table "shop_order"'
        yield "Order", f"listsTotals <<< FAILURE!\n{error}, mapped by com.shop.model.Order.totalCents"
    if "Invoice" in migrated and inclusion(shop.model_path("Invoice")) != "ALWAYS":
        yield (
            "Invoice",
            _json_failure("draftIsUnpaid", '"$.data.paidAt" should be null but was absent', "model.Invoice"),
        )


def _json_failure(test: str, problem: str, written_class: str) -> str:
    return f"{test} <<< FAILURE!\njava.lang.AssertionError: JSON path {problem}, in com.shop.{written_class}"


def _logging(name: str, verbs: list[str], time: datetime, dice: Random) -> Iterator[str]:
    for verb in verbs:
        key, stamp = dice.randrange(1, 9999), f"{time:%Y-%m-%d %H:%M:%S}.{dice.randrange(1000):03d}"
        yield f'{stamp} DEBUG o.s.web.servlet.DispatcherServlet : POST "/api/v2/{name}/{key}/{verb}", parameters={{}}'
        yield f"{stamp} DEBUG org.hibernate.SQL : select e.id,e.version,e.owner,status from shop_{name} e where e.id=?"
        yield f"{stamp}  INFO com.shop.audit.AuditLog : tester did {name}.{verb} on {key} in {dice.randrange(90)} ms"
