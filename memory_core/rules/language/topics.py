"""The things that rules are about: what people call each, and how it shows in an action."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Topic:
    name: str
    # Separated by commas. English words match in any inflection.
    words: str
    # It is itself something done, like a push.
    operation: bool = False
    # A ban on that topic covers this one.
    broader: str = ""
    # Its files, as in a .gitignore.
    paths: str = ""
    # Patterns for the start of a command that runs it, and of one that changes it.
    runs: str = ""
    changes: str = ""
    # A pattern for a line of code or text that holds it; `prose` where it counts outside code too.
    content: str = ""
    prose: bool = False


def _operation(name: str, words: str, runs: str, broader: str = "") -> Topic:
    return Topic(name, words, operation=True, runs=runs, broader=broader)


_NODE = r"(?:npm|pnpm|yarn|bun)"
_TASK = (
    rf"(?:{_NODE}(?: run)?|make|just|task|mise(?: run)?|rake|nox -s|tox -e|(?:mvnw?|gradlew?)(?: -\S+)*)(?: \S+)*? \S*"
)
_FLAGS = r"(?: -\S+)*"
_PACKAGE = r" (?![-./]|\S+\.(?:txt|whl|toml)\b)\S"
_ADDS_A_PACKAGE = (
    rf"(?:{_NODE}(?: (?:--filter|-w|--prefix|workspace) \S+)? (?:add|install|i)|(?:poetry|uv|pdm|cargo|bundle|rye) add"
    rf"|(?:uv )?(?:pip|pipenv|conda|gem) install|go get|composer require|dotnet add|(?:flutter|dart) pub add)"
    rf"(?!.* -(?:r|e|-requirement) ){_FLAGS}{_PACKAGE}"
)
_MAKES_A_MIGRATION = (
    r"(?:manage.py|django-admin) makemigrations(?!.*--check)|alembic revision|flask db migrate|prisma (?:migrate dev|db push)"
    r"|rails (?:g|generate) migration|\S+ (?:migrate:make|make:migration|migration:(?:generate|create))"
    r"|drizzle-kit (?:generate|push)|dotnet ef migrations add|diesel migration generate"
)
_MIGRATIONS = "migrations/ migration/ migrate/ alembic/versions/"
_LOCKFILES = "*.lock *-lock.json *-lock.yaml bun.lockb go.sum npm-shrinkwrap.json"

OPERATIONS = (
    _operation("commit", "commit, git commit, check in code, 提交, 提交代码", r"git commit\b(?!-)"),
    _operation("push", "push, git push, 推送, 推, 推代码, 推上去", r"git push\b|\S*push_files"),
    _operation(
        "force push",
        "force push, forced push, push --force, push -f, git push --force, git push -f, push with force, "
        "强推, 强制推送, 强制 push, 强行推送",
        r"git push\b.* (?:-[a-z]*f[a-z]*|--force\S*|\+\S+)(?: |$)",
        "push",
    ),
    _operation(
        "merge", "merge, git merge, 合并, 合入", r"git merge(?: (?!--abort)|$)|gh pr merge|\S*merge_pull_request"
    ),
    _operation("rebase", "rebase, git rebase, 变基", r"git (?:rebase(?! --abort)|pull.* --rebase)", "history"),
    _operation(
        "amend", "amend, amend commit, amend a commit, git commit --amend", r"git commit\b.* --amend", "history"
    ),
    _operation(
        "history",
        "rewrite history, rewrite git history, rewrite the history, rewrite the git history, history rewrite, "
        "rewrite commit history, rewrite published history, 改写历史, 重写历史, 改写提交历史, 修改提交历史, 改写 git 历史",
        r"git (?:rebase(?! --abort)|commit\b.* --amend|filter-(?:branch|repo)|push\b.* (?:-f|--force\S*)(?: |$))",
    ),
    _operation("stash", "stash, git stash", r"git stash(?! (?:list|show))"),
    _operation("stage", "git add, stage, 暂存", r"git add\b"),
    _operation(
        "pull", "pull, git pull, pull the latest, pull latest, 拉取, 拉代码, 拉最新代码", r"git (?:pull|fetch)\b"
    ),
    _operation("hard reset", "hard reset, reset --hard, git reset --hard, 硬重置", r"git reset\b.* --hard"),
    _operation(
        "discard",
        "destructive git command, destructive git operation, 破坏性的 git 命令",
        r"git (?:reset\b.* --hard|clean\b.* -\w*f|push\b.* (?:-f|--force)(?: |$))",
    ),
    _operation(
        "branch",
        "new branch, create branch, create a branch, make a branch, 新建分支, 创建分支, 建分支, 新分支, 开分支",
        r"git (?:checkout -[bB]|switch (?:-[cC]|--create)|branch [^-]|worktree add.* -b)",
    ),
    _operation(
        "switch branch",
        "switch branch, change branch, switch to another branch, 切换分支, 切分支",
        r"git (?:switch |checkout (?:-[bB] |[\w/-]*\w$))",
    ),
    _operation(
        "delete branch", "delete branch, delete any branch, 删除分支, 删分支", r"git (?:branch -[dD]|push.* --delete)"
    ),
    _operation(
        "tag",
        "git tag, create tag, create a tag, tag a release, 打 tag, 打标签",
        r"git tag (?!-l|--list|--sort|--cont)",
    ),
    _operation(
        "pull request",
        "open pr, open a pr, create pr, create a pr, raise a pr, open a pull request, create a pull request, "
        "open pull request, create pull request, 提 pr, 开 pr, 创建 pr",
        r"gh pr create|glab mr create|\S*create_pull_request",
    ),
    _operation(
        "skip hooks",
        "--no-verify, no-verify, skip hook, skip the hook, bypass hook, bypass the hook, skip the pre-commit hook, "
        "bypass the pre-commit hook, skip pre-commit hook, bypass pre-commit hook, bypass pre-commit, 跳过钩子, 跳过 hook",
        r"git (?:(?:commit|push|merge)\b.* --no-verify|commit\b.* -[a-z]*n[a-z]*(?: |$))",
    ),
    _operation(
        "deploy",
        "deploy, deployment, redeploy, 部署, 上线",
        rf"{_TASK}deploy|deploy\S*|kubectl (?:apply|rollout restart)|helm (?:install|upgrade)|terraform apply"
        r"|(?:fly|flyctl|firebase|serverless|sls|netlify|wrangler|cdk|sam|vercel|kamal|eb|cap \S+|gcloud \S+) deploy|vercel --prod",
    ),
    _operation(
        "publish",
        "publish, release, cut a release, 发布, 发版, 发包",
        rf"(?:{_NODE}|cargo|poetry|uv|hatch) publish|twine upload|gem push|docker push|gh release create|{_TASK}release\b",
    ),
    _operation(
        "install",
        "install, 安装, 装",
        rf"(?:{_NODE}|(?:uv )?pip|pipx|pipenv|conda|gem|brew|apt|apt-get|yum|dnf|apk|cargo|go){_FLAGS} (?:install|add|i)\b"
        rf"|{_ADDS_A_PACKAGE}",
    ),
    _operation(
        "global install", "global install, 全局安装, 全局装", rf"{_NODE} (?:global add|.*(?:-g|--global)\b)", "install"
    ),
    _operation(
        "drop table",
        "drop table, drop a table, drop any table, drop database, drop the database, truncate table, 删表, 删库",
        r"dropdb",
    ),
    _operation(
        "email",
        "send email, send an email, send any email, send mail, 发邮件, 发送邮件",
        r"(?:sendmail|mail|mutt)\b|(?i:\S*send_?e?mail)",
    ),
    _operation(
        "issue",
        "file issue, file an issue, file any issue, open issue, open an issue, create issue, create an issue, "
        "file any github issue, file a bug, create a ticket, create ticket, 提 issue, 创建 issue",
        r"gh issue create|(?i:\S*create_?(?:jira_?)?(?:issue|ticket))",
    ),
    _operation("sudo", "sudo, as root, root 权限", r"sudo\b"),
    _operation(
        "restart",
        "restart, reboot, 重启",
        r"(?:systemctl|service \S+|docker|docker compose|pm2|supervisorctl|kubectl rollout|brew services) restart|reboot",
    ),
    _operation("kill", "kill, kill process, 杀进程, 杀掉", r"(?:kill|pkill|killall)\b"),
    _operation(
        "network",
        "network, internet, network call, network request, network access, internet access, 联网, 外网, 网络请求",
        r"(?:curl|wget|https?)\b(?!.*(?:localhost|127\.0\.0\.1))|(?i:web_?(?:fetch|search))",
    ),
    _operation(
        "backup",
        "back up, backup, back it up, back them up, make a copy, take a copy, take a snapshot, save a copy, .bak, 备份",
        r"cp |rsync |tar |zip |\S*dump\b|\S*(?:backup|snapshot)|.*\.(?:bak|backup|orig)\b|sed -i\S|git stash|"
        rf"{_TASK}backup",
    ),
    _operation(
        "activate",
        "activate, venv, .venv, virtualenv, virtual env, virtual environment, conda env, conda environment, "
        "激活, 虚拟环境",
        r"(?:source|\.) \S*activate|(?:conda|mamba|micromamba|pyenv) activate|workon |(?:poetry|pipenv) shell",
    ),
    _operation(
        "lint",
        "lint, linter, lint check, 代码检查",
        rf"{_TASK}(?:lint|check)|ruff(?! format)|eslint|flake8|pylint|golangci-lint|cargo clippy|rubocop|biome|go vet|pre-commit",
    ),
    _operation(
        "format",
        "formatter, reformat, auto-format, autoformat, format the code, format code, 格式化",
        rf"{_TASK}(?:fmt|format)|ruff format|black|prettier|gofmt|goimports|(?:go|cargo) fmt|clang-format|isort|pre-commit",
    ),
    _operation(
        "typecheck",
        "typecheck, type check, type checker, typechecker, 类型检查",
        rf"{_TASK}(?:type-?check|check|tsc|mypy)|mypy|pyright|tsc|cargo check",
    ),
    _operation(
        "build",
        "the build, a build, rebuild, compile, 构建, 编译",
        rf"{_TASK}(?:build|compile|package)|(?:cargo|go|docker|dotnet|vite|next) build|make$|tsc",
    ),
    _operation(
        "dev server",
        "dev server, development server, start the server, start a server, 开发服务器, 启动服务",
        rf"{_NODE}(?: run)? (?:dev|start|serve)\b|manage.py runserver|flask run|uvicorn|next dev|vite$|rails s(?:erver)?\b",
    ),
)

SUBJECTS = (
    Topic(
        "tests",
        "test, test file, test case, test suite, suite, unit test, spec file, test code, assertion, test assertion, "
        "测试, 测试用例, 单元测试, 单测, 测试文件, 测试代码, 用例, 断言",
        paths="test/ tests/ __tests__/ spec/ e2e/ test_* *_test.* *.test.* *.spec.* *_spec.* *Test.* *Tests.* conftest.py",
        runs=rf"pytest|unittest|jest|vitest|mocha|rspec|phpunit|tox|nox|ctest|{_TASK}(?:test|check|verify|ci\b)"
        r"|(?:go|cargo|dotnet|mix|swift|deno|flutter|rails|manage.py|playwright|bazel) (?:test|nextest)|\S*tests?\.(?:sh|py)",
    ),
    Topic(
        "schema",
        "schema, database schema, db schema, table structure, database structure, table definition, database table, "
        "db table, table layout, column, ddl, data model, 表结构, 数据库结构, 数据库表, 数据库表结构, 数据表, 数据库字段, 表字段, 库表",
        broader="database",
        paths=f"{_MIGRATIONS} schema.sql schema.prisma schema.rb structure.sql",
        changes=_MAKES_A_MIGRATION,
    ),
    Topic(
        "migrations",
        "migration, migration file, migration script, db migration, database migration, migrate, 迁移, 迁移文件, "
        "迁移脚本, 数据库迁移",
        broader="schema",
        paths=_MIGRATIONS,
        runs=r"(?:manage.py|django-admin|prisma|flyway|artisan) migrate|alembic (?:up|down)grade|flask db upgrade|"
        rf"\S+ (?:db:migrate|migrate:latest|migration:run)|{_TASK}migrate|migrate\b|prisma db push",
        changes=_MAKES_A_MIGRATION,
    ),
    Topic(
        "database",
        "database, db, 数据库",
        paths="*.sqlite *.sqlite3 *.db",
        runs=r"psql|mysql|sqlite3|mongosh?|redis-cli",
    ),
    Topic(
        "signatures",
        "signature, function signature, method signature, parameter list, function name, method name, 签名, 函数签名, 方法签名, 入参, 参数列表",
        broader="api",
    ),
    Topic(
        "api",
        "public api, api, public interface, interface, api surface, api contract, public signature, exported function, "
        "public method signature, public function signature, api signature, exported signature, public method, "
        "public function, 接口, 接口签名, 公共接口, 对外接口, 公开接口, 接口定义, 公共方法, 公开方法",
        broader="signatures",
    ),
    Topic(
        "dependencies",
        "dependency, dependancy, dep, third-party, third-party library, third-party package, library, lib, external package, "
        "new package, extra package, npm package, pip package, packages, crate, gem, dependency version, package version, pinned version, version pin, "
        "依赖, 依赖包, 依赖库, 依赖项, 第三方库, 第三方包, 三方库, 新的库, 新库, 新包, 新的包, 依赖版本",
        changes=_ADDS_A_PACKAGE,
    ),
    Topic("lockfiles", "lockfile, lock file, 锁文件, lock 文件", paths=_LOCKFILES),
    Topic(
        "ci",
        "ci, ci/cd, ci config, ci configuration, ci pipeline, ci workflow, github action, github workflow, workflow file, "
        "pipeline config, ci 配置, 流水线",
        paths="**/.github/workflows/ .gitlab-ci.yml .circleci/ Jenkinsfile azure-pipelines.yml .travis.yml .buildkite/",
    ),
    Topic(
        "config",
        "config, configuration, config file, settings file, 配置, 配置文件",
        paths="config/ configs/ conf/ *.ini *.cfg *.conf config.* *.config.* settings.* .env .env.* tsconfig*.json .*rc "
        ".*rc.* application*.yml application*.yaml application*.properties",
    ),
    Topic(
        "generated",
        "generated, generated code, auto-generated, autogenerated, codegen output, 生成的代码, 生成代码, 自动生成, 生成的文件",
        paths="generated/ __generated__/ gen/ *.gen.* *.generated.* *_gen.* *_generated.* *_pb2*.py *.pb.* *.g.dart",
    ),
    Topic(
        "vendored",
        "vendored, vendored code, third-party code, 第三方代码",
        paths="vendor/ vendored/ third_party/ node_modules/",
    ),
    Topic(
        "secrets",
        "secret, credential, api key, password, env file, private key, 密钥, 密码, 凭证, 凭据, 敏感信息",
        paths=".env .env.* *.env secrets/ secrets.* credentials* *.pem *.key id_rsa !*.example !*.sample !*.template",
        content=r"""(?i:secret|password|api_?key|token)\w{0,20}["']? ?[:=] ?["'][^"'\s$<{]{8}""",
    ),
    Topic("docs", "doc, documentation, markdown, md file, 文档", paths="docs/ doc/ *.md *.rst *.mdx"),
    Topic("readme", "readme", broader="docs", paths="README* readme*"),
    Topic("changelog", "changelog, change log, 更新日志, 变更日志", broader="docs", paths="CHANGELOG* CHANGES*"),
    Topic(
        "snapshots",
        "snapshot, golden file, 快照",
        paths="__snapshots__/ *.snap *.golden",
        changes=r"(?:jest|vitest).* -u\b",
    ),
    Topic("styles", "css, stylesheet, styling, 样式", paths="*.css *.scss *.less *.sass"),
    Topic(
        "frontend",
        "frontend, front end, 前端",
        paths="frontend/ web/ client/ ui/ *.css *.scss *.tsx *.jsx *.vue *.svelte",
    ),
    Topic(
        "backend",
        "backend, back end, server side, 后端, 服务端",
        paths="backend/ server/ api/ *.py *.go *.java *.rb *.php",
    ),
    Topic(
        "production",
        "production, prod, 生产, 生产环境, 线上, 线上环境",
        paths="prod/ production/ *prod.* *production.* *.prod *.production",
    ),
    Topic(
        "comments",
        "comment, code comment, inline comment, 注释, 代码注释",
        content=r"(?:^|\s)(?:#|//|/\*) (?!type:|noqa|eslint)",
    ),
    Topic("emoji", "emoji, emoticon, 表情, 表情符号", content="[\U0001f300-\U0001faff✅❌✨⚠⭐]", prose=True),
    Topic("em dash", "em dash, emdash, 破折号", content="—", prose=True),
    Topic(
        "print", "print, print statement, print call, debug print, print(), print 语句", content=r"(?<![\w.])print\("
    ),
    Topic("console.log", "console.log, console log, console.log()", content=r"\bconsole\.log\("),
    Topic("any", "any type, `any`, type any, as any, any 类型", content=r"(?::|\bas|<) ?any\b|(?::|->) Any\b"),
    Topic("todo", "todo, todo comment, fixme", content=r"\b(?:TODO|FIXME)\b"),
    Topic(
        "mocks",
        "mock, 打桩",
        content=r"\b(?:(?:Magic|Async)?Mock\(|mock\.|mocker\.|(?:jest|vi)\.mock\(|@patch|@Mock|import mock)",
    ),
    Topic("inline styles", "inline style, inline css, 内联样式, 行内样式", content=r"\bstyle=[\"'{]"),
    Topic("wildcard imports", "wildcard import, star import, 通配符导入", content=r"\bimport (?:\*$|[\w.]{1,200}\.\*)"),
    Topic("relative imports", "relative import, 相对导入", content=r"^\s*from \.|\bfrom ['\"]\.\.?/"),
    Topic("bare except", "bare except", content=r"^\s*except:"),
    Topic("spaces", "space, 空格", content=r"^ {2,}\S"),
    Topic("tabs", "tab, tab character, 制表符", content=r"^\t"),
    Topic(
        "attribution",
        "co-authored-by, co-authored-by:, co-author, coauthor, co-authored, attribution, ai attribution, ai signature, "
        "署名, 共同作者, 联合作者",
        content=r"(?i:co-authored-by:|generated with \[?(?:claude|codex))",
        prose=True,
    ),
    Topic(
        "conventional commits",
        "conventional commit, conventional commit message, 约定式提交",
        content=r"(?m)^[a-z]{2,10}(?:\([^)\n]{1,60}\))?!?: ",
    ),
    Topic("sign-off", "sign off, signoff, signed-off-by, dco", content=r"(?i:signed-off-by:)"),
    # Places that hold text.
    Topic(
        "message",
        "commit message, the messages, commit msg, commit subject, pr description, 提交信息, 提交说明, 提交消息, commit 信息",
    ),
    Topic("reply", "reply, response, answer, 回复, 回答"),
    Topic("command", "command, shell command, terminal command, 命令", runs=r"\S"),
)

TOPICS = {topic.name: topic for topic in (*OPERATIONS, *SUBJECTS)}
