"""What Lapse knows of command-line programs and libraries."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# To choose one of a row ("we use pnpm") is to rule out the others.
PACKAGE_MANAGERS = (_set("npm pnpm yarn bun"), _set("pip uv poetry pipenv pdm conda mamba"))
RIVALS = (
    *PACKAGE_MANAGERS,
    _set("pytest unittest"),
    _set("jest vitest mocha"),
    _set("docker podman"),
    _set("mvn gradle"),
    _set("httpx requests aiohttp"),
    _set("dayjs moment date-fns luxon"),
)
# The files that these programs change when they add a package.
MANIFESTS = {
    "npm": _set("package.json package-lock.json"),
    "pnpm": _set("package.json pnpm-lock.yaml"),
    "yarn": _set("package.json yarn.lock"),
    "bun": _set("package.json bun.lock"),
    "poetry": _set("pyproject.toml poetry.lock"),
    "uv": _set("pyproject.toml uv.lock"),
    "cargo": _set("Cargo.toml Cargo.lock"),
    "go": _set("go.mod go.sum"),
    "bundle": _set("Gemfile Gemfile.lock"),
    "composer": _set("composer.json composer.lock"),
}
SPARES_THE_MANIFEST = _set("pip -g --global --no-save")
# A look-up with a rival tool changes nothing that the choice protects.
LOOKUPS = _set("view info pack ls list show search why outdated -v")
LIBRARIES = _set(
    "unittest httpx requests aiohttp dayjs moment date-fns luxon numpy pandas lodash jquery axios eval ramda "
    "underscore polars scipy boto3 sqlalchemy pydantic redux tailwind bootstrap lombok guava fastjson pickle"
)
# Words that open a command, where a person writes one without quotation marks.
PROGRAMS = frozenset().union(*RIVALS) - LIBRARIES | _set(
    "git gh npx pnpx bunx pipx python python3 node deno cargo rustup gradlew mvnw kubectl helm terraform pulumi aws "
    "gcloud az docker-compose curl wget httpie ssh scp rsync rm mv cp chmod chown sed awk grep rg ripgrep cat echo "
    "brew apt apt-get yum psql mysql sqlite3 redis-cli systemctl ruff mypy eslint prettier black hatch pixi rubocop "
    "phpunit biome oxlint flake8 pylint tofu artisan sail tsc alembic prisma rails rake bundle rspec composer dotnet "
    "nvm tox vim nano pkill killall ansible-playbook flyctl vercel ruby gofmt goimports golangci-lint rustfmt isort "
    "pyright shellcheck stylelint clang-format"
)
WITH_SUBCOMMANDS = frozenset().union(*PACKAGE_MANAGERS) | _set(
    "git gh cargo go docker podman kubectl helm terraform make dotnet composer alembic prisma"
)
# These have so many uses that a ban "for" one purpose cannot be checked.
GENERAL_PURPOSE = _set("python node cat echo sed awk git bash grep find")
# What follows one of these is itself a command. The number is how many of its own words come between.
LAUNCHERS = {
    **dict.fromkeys(("npx", "bunx", "pnpx", "uvx", "xargs", "python", "node", "bash", "sh", "zsh", "php", "ruby"), 0),
    **dict.fromkeys(("uv run", "poetry run", "pipenv run", "pdm run", "hatch run", "conda run", "pixi run"), 0),
    **dict.fromkeys(("bundle exec", "pnpm exec", "pnpm dlx", "npm exec", "yarn dlx", "mise exec", "dotenv"), 0),
    **dict.fromkeys(("docker exec", "docker run", "docker compose exec", "docker compose run", "ssh"), 1),
}
WRAPPERS = ("docker ", "npx", *(name for name in LAUNCHERS if " " in name))
# An environment is active for a command that runs through one of these.
IN_ENVIRONMENT = r"(?:^| )(?:\S*env\S*/(?:bin|Scripts)/|(?:uv|poetry|pipenv|pdm|hatch|conda|pixi) run )"
NEED_ENVIRONMENT = _set(
    "python pip pytest mypy ruff black flake8 alembic flask uvicorn celery django-admin manage.py tox"
)
# What "every Python command" and the like take in, where a wrapper is required.
ECOSYSTEMS = {
    "python": NEED_ENVIRONMENT,
    "ruby": _set("ruby rake rails rspec rubocop"),
    "node": _set("node npm npx pnpm yarn"),
}
# They look at their arguments, and do not run them.
VIEWERS = _set(
    "grep rg ag ls find fd cat head tail less wc echo printf which type file stat tree diff cd pwd sed awk jq man"
)
SHELL_WORDS = _set("cd export source set unset echo true test [ sleep mkdir exit")
LAUNCHER_VALUE_FLAGS = _set("-n -e -w -u -v --with --project --directory --name --env --extra --group")
HARMLESS_FORMS = ("git stash list", "git stash show")
SPELLINGS = {
    "docker-compose": "docker compose",
    "ripgrep": "rg",
    "httpie": "http",
    "egrep": "grep",
    ".": "source",
    "npm i": "npm install",
    "npm add": "npm install",
    "npm t": "npm test",
    "npm run test": "npm test",
    "pnpm i": "pnpm install",
    "pnpm run": "pnpm",
    "yarn run": "yarn",
}
LONG_FLAGS = {
    "--force": "-f",
    "--force-with-lease": "-f",
    "--recursive": "-r",
    "-R": "-r",
    "--global": "-g",
    "--all": "-A",
    "--in-place": "-i",
    "--signoff": "-s",
    "--volumes": "-v",
    "--yes": "-y",
}
REHEARSAL_FLAGS = _set("--dry-run --help --version")
CHANGES_A_BRANCH = r"git (?:commit|push|merge|rebase|reset)\b"
TRUNKS = _set("main master")
BRANCHES = TRUNKS | _set("develop dev trunk release staging production prod")
# Files that are named without an extension.
BARE_FILES = _set("makefile dockerfile jenkinsfile gemfile procfile pipfile justfile license node_modules")
