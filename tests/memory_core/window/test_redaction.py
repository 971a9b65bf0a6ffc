import base64
import json
import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_core.errors import BadInput, TooLarge
from memory_core.window.credentials import scan
from memory_core.window.redaction import PLACEHOLDER, Redactor, validate_patterns

redactor = Redactor(b"key")
chance = random.Random(7)


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(chance.choices(alphabet, k=length))


HEX = "0123456789abcdef"
RANDOM = noise(32)
TOKENS = [
    "sk-" + "ant-api03-" + noise(90),
    "sk-" + "proj-" + noise(60) + "_-" + noise(40),
    "sk-" + noise(48),
    "sk-" + noise(32, HEX),
    "ghp" + "_" + noise(36),
    "github" + "_pat_" + noise(22) + "_" + noise(59),
    "glpat" + "-" + noise(20),
    "AKIA" + noise(16, string.ascii_uppercase + "234567"),
    "AIza" + noise(35),
    "xoxb" + "-1234567890-1234567890-" + noise(24),
    "sk" + "_live_" + noise(24),
    "SG." + noise(22) + "." + noise(43),
    "npm" + "_" + noise(36),
    "hf" + "_" + noise(34),
    "lapse" + "_" + noise(40, HEX),
    "eyJ" + noise(30) + ".eyJ" + noise(50) + "." + noise(43),
]
PASSWORDS = ["hunter22", "S3cr3t!Pass", "p@ssW0rd#9", "SuperSecretPassword123", noise(12) + "7", RANDOM]
# § is where the secret stands.
PASSWORD_FORMS = [
    "DB_PASSWORD=§",
    "export PGPASSWORD=§ && psql",
    "     3\tMYSQL_PWD=§\r\n",
    "docker run -e POSTGRES_PASSWORD=§ postgres",
    'JWT_SECRET="§"',
    "db:\n  password: §\n  port: 5432",
    "  password: '§' # production",
    "password: |\n  §\n",
    "user:bob password:§",
    "[db]\npassword = §\n",
    "spring.datasource.password=§\n",
    '{"user": "bob", "password": "§"}',
    'log: {\\"password\\": \\"§\\"}',
    "{'passwd': '§'}",
    "<password>§</password>",
    '<add key="DbPassword" value="§"/>',
    "- name: DB_PASSWORD\n  value: §\n",
    '[{"name": "DB_PASSWORD", "value": "§"}]',
    'connect(host="db", password="§")',
    'const dbPassword: string = "§";',
    'password := "§"',
    "'password' => '§',",
    'config["password"] = "§"',
    'os.getenv("DB_PASSWORD", "§")',
    'process.env.DB_PASSWORD || "§"',
    'source.setPassword("§");',
    "Server=db;User Id=sa;Password=§;Encrypt=true",
    "host=db user=bob password=§ dbname=shop",
    "postgresql://bob:§@db.example.com:5432/shop",
    "redis://:§@cache:6379",
    "bob:§@tcp(db:3306)/shop",
    "tool --password § --verbose",
    "tool --db-password=§",
    "mysql -u root -p§ shop",
    "sshpass -p '§' ssh host",
    "curl -s -u bob:§ https://example.com",
    "CREATE USER bob IDENTIFIED BY '§';",
    "ENV DB_PASSWORD §",
    "${DB_PASSWORD:-§}",
    "My password is §.",
    "Log in with password § please",
    "the password for the staging database is `§`",
    "Use user: bob, password: § to log in",
    "数据库密码是§，请不要泄露",
    "密码：§",
]
KEY_FORMS = [
    "Authorization: Bearer §",
    "curl -H 'Authorization: Token §' url",
    '{"Authorization": "Bearer §"}',
    "x-api-key: §",
    "Cookie: theme=dark; sid=§",
    "Set-Cookie: sid=§; Path=/; HttpOnly",
    '{"cookie": "sid=§"}',
    "https://example.com/a?page=2&access_token=§&b=1",
    "https://§@example.com/repo.git",
    "aws_secret_access_key = §",
    "aws configure set aws_secret_access_key §",
    "STRIPE_KEY=§",
    "SECRET_KEY_BASE=§",
    "  token: §",
    'apiKey: "§",',
    "//registry.example.com/:_authToken=§",
    "AccountName=shop;AccountKey=§;EndpointSuffix=core.example.net",
    "my API key is §",
]
HARMLESS = [
    "token = get_token()",
    "password = request.form['password']",
    "    password = new_password1",
    "    password = value",
    "self.password = password",
    "connect(user=user, password=password)",
    "connect(password=settings.DB_PASSWORD)",
    "connect(password=pw1, token=args.token)",
    "def login(password: str, api_key: Optional[str] = None, secret: SecretStr):",
    "  password: string;",
    "  password: hashedPassword,",
    "    password: The user's password",
    "const apiKey = process.env.API_KEY!;",
    "const token = await auth.getToken2();",
    "SECRET_KEY = os.environ['SECRET_KEY']",
    "SECRET_KEY=get_secret()",
    "DB_PASSWORD=${DB_PASSWORD}",
    "DB_PASSWORD=$OTHER_PASSWORD",
    "TOKEN=$(cat token.txt)",
    "password: ${{ secrets.DB_PASSWORD }}",
    'password: "{{ vault_password }}"',
    "API_KEY=your-api-key-here",
    "API_KEY=<your key>",
    "OPENAI_API_KEY=sk-" + "x" * 40,
    "PASSWORD=changeme",
    "PASSWORD=\nUSER=bob",
    'password = "********"',
    "postgres://user:password@localhost/db",
    'f"postgres://{user}:{password}@{host}"',
    "http://localhost:8080/@scope/package",
    "PWD=/home/bob/project2",
    "PASSWORD_FILE=/run/secrets/db",
    'FIELD_PASSWORD = "password"',
    '{"password": "Enter your password", "max_tokens": 4096, "token": "identifier"}',
    'type={shown ? "password" : "text"}',
    "Authorization: Bearer $TOKEN",
    "Bearer authentication and basic configuration",
    "The password is incorrect. The token is expired.",
    "密码是必填项",
    "  --password PASSWORD  the password to use",
    "mysql -u root -p shop",
    "--- PASS: TestParse/utf8_case2 (0.00s)",
    "commit " + noise(40, HEX),
    "sha256:" + noise(64, HEX),
    'cache_key = "' + noise(32, HEX) + '"',
    "id: 550e8400-e29b-41d4-a716-446655440000",
    '"integrity": "sha512-' + noise(86) + '=="',
    "task-management-system-with-a-long-name",
    'if line == "-----BEGIN RSA PRIVATE KEY-----":\n    return parse_private_key(line)',
]
KEY_LINES = ["MIIE" + noise(60), *(noise(62) + "+/" for _ in range(4)), noise(10) + "=="]
BEGIN, END = (f"-----{edge} RSA " + "PRIVATE KEY-----" for edge in ("BEGIN", "END"))
PEM = [BEGIN, *KEY_LINES, END]


def placeholder(secret):
    return redactor.text(secret, "password")


@pytest.mark.parametrize("token", TOKENS)
def test_a_token_has_one_placeholder_wherever_it_stands(token):
    expected = redactor.text(token)
    assert PLACEHOLDER.fullmatch(expected)
    for form in [*KEY_FORMS, "use § now", "密钥§好", "line\\n§", "-§"]:
        assert redactor.text(form.replace("§", token)) == form.replace("§", expected)


@pytest.mark.parametrize("form", PASSWORD_FORMS)
def test_only_the_password_is_replaced(form):
    for password in PASSWORDS:
        assert redactor.text(form.replace("§", password)) == form.replace("§", placeholder(password))


@pytest.mark.parametrize("form", KEY_FORMS)
def test_only_the_key_is_replaced(form):
    for key in (RANDOM, noise(40, HEX)):
        assert redactor.text(form.replace("§", key)) == form.replace("§", placeholder(key))


@pytest.mark.parametrize(
    "form",
    ["POSTGRES_PASSWORD: §", "PASSWORD=§", "password = §", 'password="§"', "mysql://root:§@db", "a --password §"],
)
def test_a_plain_word_is_a_password_in_a_setting(form):
    assert "swordfish" not in redactor.text(form.replace("§", "swordfish"))


def test_basic_credentials():
    encoded = base64.b64encode(b"bob:hunter22").decode()
    assert redactor.text(f"header = 'Basic {encoded}'") == f"header = 'Basic {placeholder(encoded)}'"


@pytest.mark.parametrize("text", HARMLESS)
def test_harmless_text_is_left_alone(text):
    assert redactor.text(text) is text


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(PEM),
        "\r\n".join(PEM[:-1]),
        "\n".join(PEM[2:]),
        " ".join(PEM),
        "KEY=" + "\\n".join(PEM),
        json.dumps({"private_key": "\n".join(PEM)}),
        "\n".join(f"{number:6}→{line}" for number, line in enumerate(PEM, 998)),
        "\n".join(f"keys/id_rsa:{number}:{line}" for number, line in enumerate(PEM)),
        "\n".join(f'    "{line}\\n" +' for line in PEM),
        "\n".join(f"+{line}" for line in PEM),
        "\n".join([BEGIN, "Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC," + noise(32, HEX).upper(), "", *PEM[1:]]),
    ],
)
def test_a_private_key_loses_its_body_and_keeps_its_lines(text):
    result = redactor.text(text)
    assert not any(line in result for line in KEY_LINES)
    assert result.count("\n") == text.count("\n")
    assert PLACEHOLDER.findall(redactor.text("\n".join(PEM)))[2] in PLACEHOLDER.findall(result)


def test_placeholders_differ_by_secret_and_by_key():
    assert len({placeholder(password) for password in PASSWORDS}) == len(PASSWORDS)
    assert Redactor(b"other").text(TOKENS[0]) != redactor.text(TOKENS[0])


def test_json_in_a_string_stays_json_with_its_layout():
    def arguments(password, pin):
        inner = json.dumps({"pwd": pin, "password": password})
        return json.dumps({"a": "PASSWORD=", "note": f"é😀\nSECRET='{password}'", "body": inner}, indent=3)

    expected = arguments(placeholder('a"b9cdé'), placeholder("12345678"))
    assert redactor.text(arguments('a"b9cdé', 12345678)) == expected


def test_values_are_judged_by_their_keys():
    def call(password, token):
        data = {"password": password, "id": token, token: [{"name": "DB_SECRET", "value": password}]}
        return {"role": "assistant", "content": [{"type": "tool_use", "id": "toolu_1", "input": data}]}

    assert redactor.value(call("hunter22", TOKENS[0])) == call(placeholder("hunter22"), redactor.text(TOKENS[0]))


def test_structure_and_media_are_the_same_object():
    unlucky = noise(2000) + "/" + TOKENS[7] + "/" + noise(2000)
    message = {
        "role": "user",
        "tool_call_id": "call_123456",
        "content": [
            {"type": "thinking", "signature": noise(40) + "-" + TOKENS[2]},
            {"type": "image", "source": {"type": "base64", "data": unlucky}},
            {"type": "image_url", "image_url": {"url": "data:image/png;base64," + unlucky}},
        ],
    }
    assert Redactor(b"key", [r"\d{3}", "user"]).value(message) is message


FRAGMENTS = st.sampled_from([*PASSWORD_FORMS, *KEY_FORMS, *HARMLESS, "\n".join(PEM), "\ud800", "\0"])
TEXTS = st.lists(st.tuples(FRAGMENTS, st.sampled_from(PASSWORDS + TOKENS)), max_size=8).map(
    lambda parts: "\n".join(form.replace("§", secret) for form, secret in parts)
)


@given(TEXTS)
def test_redaction_is_idempotent(text):
    own = Redactor(b"key", ["[a-f0-9]{8}", "secret"])
    for each in (redactor, own):
        assert each.text(each.text(text)) == each.text(text)


@given(TEXTS.filter(lambda text: "\ud800" not in text))
def test_a_text_is_redacted_alike_inside_json(text):
    assert json.loads(redactor.text(json.dumps({"content": text}))) == {"content": redactor.text(text)}


def test_a_projects_own_patterns():
    own = Redactor(b"key", [r"\b10\.\d+\.\d+\.\d+", r"工号(?P<secret>\d+)"])
    assert PLACEHOLDER.sub("#", own.text("at 10.1.2.3, 工号42")) == "at #, 工号#"


@pytest.mark.parametrize(
    ("patterns", "complaint"),
    [
        (["(a"], "missing \\)"),
        (["(?<=a)b"], "lookaround"),
        (["a*"], "empty text"),
        (["a" * 501], "longer than"),
        ([r"\pL{50}"], "too complex"),
        ([r"\C"], "cut a character"),
        (["a"] * 51, "limit is 50"),
    ],
)
def test_a_bad_pattern_is_refused_with_its_fault(patterns, complaint):
    with pytest.raises(BadInput, match=complaint):
        validate_patterns(patterns)


def test_a_slow_pattern_fails_closed(monkeypatch):
    assert Redactor(b"key", ["(a+)+$"]).text("a" * 100_000 + "!") == "a" * 100_000 + "!"
    monkeypatch.setattr(scan, "_MAX_PATTERN_SECONDS", 0.05)
    with pytest.raises(TooLarge, match="takes too long"):
        Redactor(b"key", ["a(.*z)?"]).text("a " * 500_000)
