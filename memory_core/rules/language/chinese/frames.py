"""The first frame that yields a rule wins."""

from memory_core.rules.language.chinese.phrases import (
    ASK,
    BEFORE,
    CANNOT,
    CHANGE,
    DONT,
    MUST,
    OK,
    ONLY,
    PLAN,
    RUN,
    TEXTS,
    USE,
)
from memory_core.rules.language.grammar import Frame, Shape
from memory_core.rules.model import Act, Term

FRAMES = (
    Frame(
        Shape.READ_ONLY,
        "动手之前先把计划给我看",
        rf".{{0,6}}?(?:先|只)(?:给我?|出|写|做|列|说|讲|提|要)[^，]{{0,8}}{PLAN}.*"
        rf"|.*(?:动手|改代码|写代码|修改|实现|改){BEFORE}.*{PLAN}.*"
        rf"|.*{OK}.{{0,5}}(?:再|才能?)(?:开始)?(?:动手|开始|改|写|实现|修改|做|编码|开发)(?:代码|文件)?",
        term=Term.UNTIL_GO,
        whole=True,
    ),
    Frame(
        Shape.BAN,
        "删除任何文件前都要先跟我确认。",
        rf"(?!.*{DONT})(?P<what>.+?){BEFORE}{MUST}*{ASK}.*",
        term=Term.GATED,
        whole=True,
    ),
    Frame(
        Shape.BAN,
        "要装新依赖的话先问我",
        rf"(?:如果|若|要是|如需|要|想|需要)(?P<what>.+?)(?:的话|时)?[，, ]*{MUST}+{ASK}.*",
        term=Term.GATED,
        whole=True,
    ),
    Frame(
        Shape.BAN,
        "git push 需要我批准",
        rf"(?P<what>.+?)(?:的话|时)?[，, ]*(?:都|一定)?(?:必须|需要?|要|得|须|先){MUST}*{ASK}.{{0,8}}",
        term=Term.GATED,
        whole=True,
    ),
    Frame(
        Shape.BAN,
        "等我说可以了再 push",
        rf".*(?:{OK}|我说|我让).{{0,6}}?[，, ]*你?(?:再|才能|才可以|才|方可)(?P<what>.+)",
        term=Term.GATED,
        whole=True,
    ),
    Frame(
        Shape.STEP,
        "测试通过后再提交",
        r"(?P<step>.+?)(?:通过|过了|全绿|跑通)了?(?:之?后)?[，, ]*(?:再|才能|才可以|才)(?P<what>.+)",
        whole=True,
        must_pass=True,
    ),
    Frame(
        Shape.STEP,
        "测试没过不许提交",
        rf"(?P<step>.+?)(?:没|不|未)(?:通过|过)(?:之?前|就)?[，, ]*(?:{DONT}|{CANNOT})(?P<what>.+)",
        whole=True,
        must_pass=True,
    ),
    Frame(
        Shape.STEP,
        "运行 python 之前必须先 conda activate ml。",
        rf"(?!.*{DONT})(?P<what>.+?){BEFORE}(?P<step>.+)",
        whole=True,
        weak=True,
    ),
    Frame(
        Shape.STEP,
        "每次都先跑 lint 再推送",
        rf"(?:每次|都|必须|一定要|务必|总是){MUST}*(?P<step>.+?)[，, ]*(?:再|才能)(?P<what>.+)",
        whole=True,
    ),
    Frame(
        Shape.READ_ONLY,
        "只看不改",
        r".{0,6}?(?:(?<![成为示个])只读(?:模式|任务|分析|审查)?|[只光](?:看|读|分析|审查|排查|调研)[^，]{0,4}不"
        r"(?:改|动|修改|写|修)(?:代码|文件)?|(?:不用|不需要|无需)(?:改|修改|动)(?:任何)?(?:代码|文件)"
        r"|[只仅](?:做|需要?)?(?:代码)?(?:分析|审查|调研|评审|排查))",
    ),
    Frame(
        Shape.LANGUAGE,
        "提交信息必须用英文写。",
        rf"(?!.*(?:{DONT}|翻译))(?P<what>.{{0,16}}?(?:用|说|讲|写|以|保持|是)(?:简体|繁体)?"
        r"(?P<language>LANGUAGE).{0,10})",
    ),
    Frame(
        Shape.LANGUAGE,
        "全程中文交流",
        r"(?:全程|一律)?(?:简体)?(?P<language>LANGUAGE)(?P<what>回复|回答|交流|沟通|注释)我?",
    ),
    Frame(
        Shape.INSTEAD,
        "用 httpx 而不是 requests",
        rf".{{0,12}}?{USE}(?P<good>.+?)[，, ]*(?:而不是|而非|不是|不用|代替|替代|取代|替换)用?(?P<bad>.+)",
        weak=True,
    ),
    Frame(Shape.BAN, "不要改 package.json 和 tsconfig.json", rf"(?P<topic>.*?){DONT}(?P<what>.+)"),
    Frame(Shape.BAN, "不能用 eval", rf"(?:也|都|尽量|绝对?|绝)?{CANNOT}(?P<what>.+)(?<!了)", needs_object=True),
    Frame(
        Shape.BAN,
        "公共 API 不能有任何改动",
        rf"(?P<topic>.+?){CANNOT}(?P<what>(?:有任何|有|随便|随意|直接|手动|被|做任何)?{CHANGE})",
        needs_object=True,
    ),
    Frame(
        Shape.BAN,
        "代码里不能出现 print",
        rf"(?P<topic>.+?(?:里|中|下|内|上|前|同意|允许))面?[，, ]*都?{CANNOT}(?P<what>.+)(?<!了)",
        needs_object=True,
    ),
    Frame(Shape.BAN, "保持函数签名不变", r"(?:保持|维持|保留)(?P<what>.+?)(?:不变|原样|原状|不动|现状)", Act.CHANGE),
    Frame(
        Shape.BAN,
        "函数签名保持不变",
        rf"(?P<what>.+?){MUST}*(?:(?:保持|维持)(?:不变|原样|原状|不动|现状)|不做任何{CHANGE}|不做任何调整|是禁区|是只读的|已?冻结了?"
        r"|(?<=目录|件夹)只读|(?<![点跑改滚拖推转])不动)",
        Act.CHANGE,
    ),
    Frame(
        Shape.BAN,
        "在不改表结构的前提下优化这个查询。",
        rf".*在不(?P<what>{CHANGE}.+?|引入.+?|新增.+?)的(?:前提|情况|基础)[下上].*",
    ),
    Frame(
        Shape.BAN,
        "咱们这儿不用 npm",
        r"(?:咱们?|我们|这个?项目|本项目|这里).{0,4}?不(?P<what>(?:用|使用).+)",
        needs_object=True,
    ),
    Frame(
        Shape.NO_DEPENDENCIES,
        "依赖就用现有的",
        r"(?:依赖|库|包).{0,2}用(?:现有|已有)的|.{0,2}只用(?:现有|已有)的?(?:依赖|库|包)",
    ),
    Frame(
        Shape.BAN,
        "fastjson 被安全组拉黑了",
        r"(?P<what>[\w.@/ -]+?) ?(?:已经?)?(?:被.{0,5})?(?:拉黑|禁用|封杀|禁)了?",
        Act.USE,
    ),
    Frame(
        Shape.BAN,
        "不引入新依赖",
        r"(?:本期|本次|这期)?(?!.*[会就才])不(?P<what>(?:修改|改动|改|动|引入|引|新增|添加|加|使用|提交|推送"
        r"|做(?=.*(?:迁移|变更)$)).*)(?<!了)",
        needs_object=True,
        weak=True,
    ),
    Frame(Shape.NO_DEPENDENCIES, "只用标准库", rf"{ONLY}{USE}标准库.*"),
    Frame(Shape.ONLY, "只允许修改 docs 目录", rf".{{0,6}}?{ONLY}(?P<what>(?:在|修改|改|动|编辑|碰).+)"),
    Frame(
        Shape.ONLY,
        "改动仅限于 web/src 目录",
        rf".{{0,4}}?(?:改动|修改|变更|工作)(?:的?范围)?{MUST}*"
        r"(?:限制在|限定在|控制在|仅限于?|限于|局限在|局限于|放在|保持在|在)(?P<what>.+)",
        Act.CHANGE,
        needs_object=True,
    ),
    Frame(
        Shape.MESSAGE,
        "commit message 必须以 feat: 或 fix: 开头",
        rf".{{0,4}}?{TEXTS}(?:里|中)? ?{MUST}*(?:以|带上?|包含|加上?|遵循|符合|用)(?P<means>.+?)"
        r"(?:开头|前缀|结尾|规范|格式)?",
    ),
    Frame(
        Shape.MEANS,
        "统一用 uv run 跑测试",
        rf"{MUST}*(?:{USE}|在)(?P<means>.+?)(?:里面?|中|内|下)?来?(?P<what>{RUN}.*)",
        weak=True,
    ),
    Frame(
        Shape.MEANS,
        "所有 python 命令都要用 uv run 执行。",
        rf"(?P<what>.+?)(?:时|的时候|前面?)?[，, ]*{MUST}+(?:{USE}|在|加上?|带上?)(?P<means>.+?)"
        rf"(?:里面?|中|内|下|前缀|参数)?来?{RUN}?",
        whole=True,
        weak=True,
    ),
    Frame(Shape.CHOICE, "包管理器只用 yarn", rf".{{0,14}}?(?<![不别没我]){USE}的?是?(?P<good>.+)", weak=True),
    Frame(
        Shape.STEP,
        "记得每次都先 source .venv/bin/activate",
        rf"(?:每次)?{MUST}+(?P<step>(?:进入?虚拟环境|激活|备份|source|conda activate).*)",
        weak=True,
    ),
    Frame(
        Shape.DUTY,
        "每次改完都要更新文档",
        r"(?:每次|每当|始终|总是|一律|永远)(?=.*(?:要|必须|记得|请|得|需)|保持|使用|遵|用|先)(?P<what>.+)",
        whole=True,
    ),
    Frame(
        Shape.DUTY,
        "所有新函数都要写类型注解",
        r"(?P<what>(?:所有|每个|新增?的?).{0,6}(?:函数|方法|代码|类|改动|提交|接口).{0,3}(?:都要|必须|都得|都需要).+)",
    ),
    Frame(
        Shape.DUTY,
        "遵循现有的代码风格",
        r"(?P<what>.{0,8}(?:必须|要|保持).{0,4}兼容.*|(?:遵循|遵守|沿用).*(?:风格|规范|约定).*"
        r"|(?:回复|回答|提交|改动).{0,4}(?:简短|简洁|要小)|(?:变量|函数|类|分支)命?名(?:一律|统一|必须|都要).+|代码风格.{0,8}一致)",
    ),
)
