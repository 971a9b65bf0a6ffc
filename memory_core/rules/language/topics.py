"""The things that rules are about: what people call each, and how it shows in an action."""

from memory_core.rules.language.grammar import Topic
from memory_core.rules.language.operations import ADDS_A_PACKAGE, OPERATIONS, TASK

_MAKES_A_MIGRATION = (
    r"(?:manage.py|django-admin) makemigrations(?!.*--check)|alembic revision|flask db migrate"
    r"|prisma (?:migrate dev|db push)|rails (?:g|generate) migration"
    r"|\S+ (?:migrate:make|make:migration|migration:(?:generate|create))|drizzle-kit (?:generate|push)"
    r"|dotnet ef migrations add|diesel migration generate"
)
_MIGRATIONS = "migrations/ migration/ migrate/ alembic/versions/"
_LOCKFILES = "*.lock *-lock.json *-lock.yaml bun.lockb go.sum npm-shrinkwrap.json"

SUBJECTS = (
    Topic(
        "tests",
        "test, test file, test case, test suite, suite, unit test, spec file, test code, assertion, test assertion, "
        "测试, 测试用例, 单元测试, 单测, 测试文件, 测试代码, 用例, 断言",
        paths=(
            "test/ tests/ __tests__/ spec/ e2e/ test_* *_test.* *.test.* *.spec.* *_spec.* *Test.* *Tests.* conftest.py"
        ),
        runs=(
            rf"pytest|unittest|jest|vitest|mocha|rspec|phpunit|tox|nox|ctest|{TASK}(?:test|check|verify|ci\b)"
            r"|(?:go|cargo|dotnet|mix|swift|deno|flutter|rails|manage.py|playwright|bazel) (?:test|nextest)"
            r"|\S*tests?\.(?:sh|py)"
        ),
    ),
    Topic(
        "schema",
        "schema, database schema, db schema, table structure, database structure, table definition, database table, "
        "db structure, db table, new table, 加字段, table layout, database layout, database design, alter table, "
        "alter any table, column, ddl, data model, 表结构, 数据库结构, 数据库表, 数据库表结构, 数据表, 数据库字段, "
        "表字段, 库表",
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
        runs=(
            r"(?:manage.py|django-admin|prisma|flyway|artisan) migrate|alembic (?:up|down)grade|flask db upgrade"
            rf"|\S+ (?:db:migrate|migrate:latest|migration:run)|{TASK}migrate|migrate\b|prisma db push"
        ),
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
        "signature, function signature, method signature, parameter list, function parameter, function argument, "
        "method parameter, return type, method declaration, function declaration, 函数的参数, 函数参数, 方法参数, "
        "返回值类型, function name, method name, 签名, 函数签名, 方法签名, 入参, 出参, 入参出参, 参数列表",
        broader="api",
    ),
    Topic(
        "api",
        "public api, api, public interface, interface, api surface, api contract, public signature, "
        "exported function, public method signature, public function signature, api signature, exported signature, "
        "public method, public function, 接口, 接口签名, 公共接口, 对外接口, 公开接口, 接口定义, 公共方法, 公开方法",
        broader="signatures",
    ),
    Topic(
        "dependencies",
        "dependency, dependancy, dep, third-party, third-party library, third-party package, library, lib, a package, "
        "another package, another dependency, another library, another gem, any package, dependency list, "
        "nuget package, pypi package, external code, external module, third-party module, nuget 包, npm 包, pip 包, "
        "external package, new package, extra package, npm package, pip package, packages, crate, gem, "
        "dependency version, package version, pinned version, version pin, 依赖, 依赖包, 依赖库, 依赖项, 第三方库, "
        "第三方包, 三方库, 新的库, 新库, 新包, 新的包, 依赖版本",
        broader="install",
        changes=ADDS_A_PACKAGE,
    ),
    Topic(
        "runtime dependencies",
        "runtime dependency, runtime dep, production dependency, prod dep, 运行时依赖",
        broader="dependencies",
        changes=rf"(?!.* (?:-D|--dev|--save-dev|--group)\b){ADDS_A_PACKAGE}",
    ),
    Topic("lockfiles", "lockfile, lock file, 锁文件, lock 文件", paths=_LOCKFILES),
    Topic(
        "ci",
        "ci, ci/cd, ci config, ci configuration, ci pipeline, ci workflow, github action, github workflow, "
        "workflow file, pipeline config, ci 配置, 流水线",
        paths="**/.github/workflows/ .gitlab-ci.yml .circleci/ Jenkinsfile azure-pipelines.yml .travis.yml .buildkite/",
    ),
    Topic(
        "config",
        "config, configuration, config file, settings file, 配置, 配置文件",
        paths=(
            "config/ configs/ conf/ *.ini *.cfg *.conf config.* *.config.* settings.* .env .env.* tsconfig*.json .*rc "
            ".*rc.* application*.yml application*.yaml application*.properties"
        ),
    ),
    Topic(
        "generated",
        "generated, generated code, auto-generated, autogenerated, codegen output, 生成的代码, 生成代码, 自动生成, "
        "生成的文件",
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
        runs=r"(?:kubectl|helm|terraform|ansible-playbook|aws|gcloud|ssh|psql|mysql)\b.*(?<![a-z])prod(?:uction)?\b",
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
        "co-authored-by, co-authored-by:, co-author, coauthor, co-authored, attribution, ai attribution, "
        "ai signature, 署名, 共同作者, 联合作者",
        content=r"(?i:co-authored-by:|generated with \[?(?:claude|codex))",
        prose=True,
    ),
    Topic(
        "conventional commits",
        "conventional commit, conventional commit message, 约定式提交",
        content=r"(?m)^[a-z]{2,10}(?:\([^)\n]{1,60}\))?!?: ",
    ),
    Topic("sign-off", "sign off, signoff, signed-off-by, dco", content=r"(?i:signed-off-by:)", prose=True),
    # Places that hold text.
    Topic(
        "message",
        "commit message, the messages, the history, git history, commit history, commit msg, commit subject, "
        "pr description, 提交信息, 提交说明, 提交消息, commit 信息",
    ),
    Topic("reply", "reply, response, answer, 回复, 回答"),
    Topic("command", "command, shell command, terminal command, 命令", runs=r"\S"),
)

TOPICS = {topic.name: topic for topic in (*OPERATIONS, *SUBJECTS)}
