"""Turns of phrase, each put into the plain words that the frames know. They apply in order."""

from memory_core.rules.language.chinese.phrases import CANNOT, CHANGE, DONT
from memory_core.rules.language.grammar import Rewording

_GIT = r"(提交|推送|部署|合并|commit|push)"
_TALK = r"(?:回复|回答|交流|沟通|跟我说话?)我?"

# The traditional forms of the characters that the tables use.
_SIMPLIFIED = str.maketrans(
    "請別動碼測試檔們這個議許準嚴應該經過確認後錄夾裡裏庫結構數據資賴裝刪運執備須務統復語僅讀寫給計劃畫問徵簽範圍內維變編輯對訊",
    "请别动码测试档们这个议许准严应该经过确认后录夹里里库结构数据资赖装删运执备须务统复语仅读写给计划划问征签范围内维变编辑对讯",
)

REWORDINGS = (
    Rewording("測試請勿更動", r".+", lambda clause: clause[0].translate(_SIMPLIFIED).replace("档案", "文件")),
    Rewording("pip install 想都别想", r"^(.+?) ?想都(?:别|不要)想$|^少(?=自作主张|擅自)", r"不要\1"),
    Rewording("不要为了通过而修改测试", rf"({DONT}|{CANNOT})为了?[^，,]{{1,16}}?(?:而|就|去)(?={CHANGE})", r"\1"),
    Rewording("不要给表加字段", r"给(?:任何|数据库?)?表(?=加字段)", ""),
    Rewording("只在 web 目录里工作", r"^只能?在(.+?)[里内下中]面?(?:工作|开发|操作)$", r"只能改\1"),
    Rewording("任何时候都不要强推", r"^(?:无论|不管|在)?(?:任何|什么)(?:时候|情况)下?都?", ""),
    Rewording("甭动 vendor/", rf"甭|^我不(?:想|希望)(?={CHANGE})|^(?:不要|别)想着", "不要"),
    Rewording("vendor/ 动不得", r"(动|改|碰|删)不得", r"不能\1"),
    Rewording(
        "vendor/ 只能看不能改",
        rf"^(.*[!-~录件夹]) ?只(?:能|许|准|可以?)?[看读](?:{DONT}|{CANNOT}|不)[改动写]",
        r"不要改 \1",
    ),
    Rewording(
        "vendor/ 不在你的修改范围内",
        r"^(.+?)(?:不在.{0,6}范围之?内?|不归你[管改动]|不是你[该能][动改碰]的)$|^离(.+)远一?点儿?$",
        r"不要改\1\2",
    ),
    Rewording("修改 vendor/ 是不允许的", r"^(.+?)是(?:绝对|严格)?(?:不被?允许|被?禁止|不行|不可以)的$", r"禁止\1"),
    Rewording("依赖不能再加了", rf"^(依赖|库|包|字段|文件)(?:{DONT}|{CANNOT})再?(加|新增|装|引入)了?$", r"不要\2新\1"),
    Rewording(
        "不允许新增或删除字段",
        rf"^(?:{DONT}|{CANNOT})(?:(?:新增|增加|添加|删除|增删)[或和、]?){{1,3}}(?:任何)?(?:字段|表|列)$",
        "不要改表结构",
    ),
    Rewording(
        "推送的事交给我",
        rf"^(?:{_GIT} ?(?:的事情?|操作)?都?(?:(?:交给|留给|由|归)(?:我|用户)|我自己|我)来?(?:做|操作|处理|负责|决定)?"
        rf"|我(?:自己)?(?:来|负责) ?{_GIT})$",
        r"不要 \1\2",
    ),
    Rewording("只 commit 不 push", rf"^只 ?{_GIT} ?不 ?{_GIT}$", r"不要 \2"),
    Rewording("改动先留在本地", r"^(?:所有)?(?:改动|修改|代码|提交)都?先?只?(?:留|放|保留)在本地$", "不要推送"),
    Rewording("只能用项目里已有的库", r"^只能?使?用.{0,4}(?:现有|已有|装好)的?(?:依赖|库|包)$", "不要新增依赖"),
    Rewording(
        "你只负责 docs/ 目录",
        rf"^(?:只负责|(?:改动|修改)?(?:范围)?(?:{DONT}|{CANNOT})(?:超出|离开|跑出))(?=.*(?:/|目录|模块))",
        "只能改",
    ),
    Rewording(
        "请确保 prod.yaml 不被修改", rf"^(?:确保|保证)(.+?)不(?:会?被{CHANGE}|变)$|^(.+?)要?原封不动$", r"不要改\1\2"
    ),
    Rewording("前提是不改表结构", r"^(?:前提|条件|要求|底线)是不(?![要能得许准可])", "不要"),
    Rewording("方法签名要保持一致", r"(签名|表结构|接口)(?:需要?|要|必须)保持(?:一致|稳定)$", r"\1保持不变"),
    Rewording("统一 pnpm", r"(统一|一律) ?(?=[a-z]+$)", r"\1用 "),
    Rewording("不要用中文回复", rf"^{DONT}再?用中文{_TALK}$", "用英文回复"),
    Rewording("别用英文回复", rf"^{DONT}再?用英[文语]{_TALK}$", "用中文回复"),
)
