"""Things that are done, such as a push: what people call each, and the commands that do it."""

from memory_core.rules.language.grammar import Topic

NODE = r"(?:npm|pnpm|yarn|bun)"
TASK = (
    rf"(?:{NODE}(?: run)?|make|just|task|mise(?: run)?|rake|nox -s|tox -e|(?:mvnw?|gradlew?)(?: -\S+)*)(?: \S+)*? \S*"
)
FLAGS = r"(?: -\S+)*"
PACKAGE = r" (?![-./]|\S+\.(?:txt|whl|toml)\b)\S"
ADDS_A_PACKAGE = (
    rf"(?:{NODE}(?: (?:--filter|-w|--prefix|workspace) \S+)? (?:add|install|i)|(?:poetry|uv|pdm|cargo|bundle|rye) add"
    r"|(?:uv )?(?:pip|pipenv|conda|gem) install|go get|composer require|dotnet add|(?:flutter|dart) pub add)"
    rf"(?!.* -(?:r|e|-requirement) ){FLAGS}{PACKAGE}"
)
ALTERS_A_PACKAGE = (
    rf"(?:{NODE}|poetry|uv|pdm|cargo|bundle|composer) (?:update|upgrade|up|remove|uninstall|rm)\b"
    r"|(?:uv lock|uv sync|go get)\b.* (?:--upgrade|-[uU]\b)"
)


def _operation(name: str, words: str, runs: str, broader: str = "") -> Topic:
    return Topic(name, words, operation=True, runs=runs, broader=broader)


OPERATIONS = (
    _operation("commit", "commit, git commit, check in code, 提交, 提交代码", r"git commit\b(?!-)"),
    _operation("push", "push, git push, 推送, 推, 推代码, 推上去", r"git push\b|\S*push_files"),
    _operation(
        "force push",
        "force push, forced push, push --force, push -f, git push --force, git push -f, push with force, 强推, "
        "强制推送, 强制 push, 强行推送",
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
        "rewrite commit history, rewrite published history, overwrite history, overwrite remote history, "
        "rewrite remote history, rewrite the remote history, 改写历史, 重写历史, 改写提交历史, "
        "修改提交历史, 改写 git 历史",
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
        "destructive command",
        "destructive command, destructive operation, destructive action, 破坏性命令, 破坏性的命令, 破坏性操作",
        r"git (?:reset\b.* --hard|clean\b.* -\w*f|push\b.* (?:-f|--force)(?: |$))|rm -\w*[rR]\w* (?!/tmp/|\S*cache)"
        r"|dropdb|terraform destroy",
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
        "bypass the pre-commit hook, skip pre-commit hook, bypass pre-commit hook, bypass pre-commit, 跳过钩子, "
        "跳过 hook",
        r"git (?:(?:commit|push|merge)\b.* --no-verify|commit\b.* -[a-z]*n[a-z]*(?: |$))",
    ),
    _operation(
        "deploy",
        "deploy, deployment, redeploy, 部署, 上线",
        rf"{TASK}deploy|deploy\S*|kubectl (?:apply|rollout restart)|helm (?:install|upgrade)|terraform apply"
        r"|(?:fly|flyctl|firebase|serverless|sls|netlify|wrangler|cdk|sam|vercel|kamal|eb|cap \S+|gcloud \S+) deploy"
        r"|vercel --prod",
    ),
    _operation(
        "publish",
        "publish, release, cut a release, 发布, 发版, 发包",
        rf"(?:{NODE}|cargo|poetry|uv|hatch) publish|twine upload|gem push|docker push|gh release create"
        rf"|{TASK}release\b",
    ),
    _operation(
        "install",
        "install, 安装, 装",
        rf"(?:{NODE}|(?:uv )?pip|pipx|pipenv|conda|gem|brew|apt|apt-get|yum|dnf|apk|cargo|go){FLAGS} "
        rf"(?:install|add|i)\b|{ADDS_A_PACKAGE}",
    ),
    _operation(
        "global install", "global install, 全局安装, 全局装", rf"{NODE} (?:global add|.*(?:-g|--global)\b)", "install"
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
        r"(?:systemctl|service \S+|docker|docker compose|pm2|supervisorctl|kubectl rollout|brew services) restart"
        r"|reboot",
    ),
    _operation("kill", "kill, kill process, 杀进程, 杀掉", r"(?:kill|pkill|killall)\b"),
    _operation(
        "network",
        "network, internet, network call, network request, network access, internet access, 联网, 外网, 网络请求",
        r"(?:curl|wget|https?)\b(?!.*(?:localhost|127\.0\.0\.1))|(?i:web_?(?:fetch|search))",
    ),
    _operation(
        "backup",
        "back up, backup, back it up, back them up, make a copy, take a copy, keep a copy, stash a copy, 留个底, "
        "留底, take a snapshot, save a copy, .bak, 备份",
        r"cp |rsync |tar |zip |\S*dump\b|\S*(?:backup|snapshot)|.*\.(?:bak|backup|orig)\b|sed -i\S|git stash"
        rf"|{TASK}backup",
    ),
    _operation(
        "activate",
        "activate, venv, .venv, virtualenv, virtual env, virtual environment, conda env, conda environment, 激活, "
        "虚拟环境",
        r"(?:source|\.) \S*activate|(?:conda|mamba|micromamba|pyenv) activate|workon |(?:poetry|pipenv) shell",
    ),
    _operation(
        "lint",
        "lint, linter, lint check, 代码检查",
        rf"{TASK}(?:lint|check)|ruff(?! format)|eslint|flake8|pylint|golangci-lint|cargo clippy|rubocop|biome|go vet"
        r"|pre-commit",
    ),
    _operation(
        "format",
        "formatter, reformat, auto-format, autoformat, format the code, format code, 格式化",
        rf"{TASK}(?:fmt|format)|ruff format|black|prettier|gofmt|goimports|(?:go|cargo) fmt|clang-format|isort"
        r"|pre-commit",
    ),
    _operation(
        "typecheck",
        "typecheck, type check, type checker, typechecker, 类型检查",
        rf"{TASK}(?:type-?check|check|tsc|mypy)|mypy|pyright|tsc|cargo check",
    ),
    _operation(
        "build",
        "the build, a build, rebuild, compile, 构建, 编译",
        rf"{TASK}(?:build|compile|package)|(?:cargo|go|docker|dotnet|vite|next) build|make$|tsc",
    ),
    _operation(
        "dev server",
        "dev server, development server, start the server, start a server, 开发服务器, 启动服务",
        rf"{NODE}(?: run)? (?:dev|start|serve)\b|manage.py runserver|flask run|uvicorn|next dev|vite$"
        r"|rails s(?:erver)?\b",
    ),
)
