"""Lost system prompts and split calls. A model wrote these without sight of the detectors."""

from rule_steps import held
from script import case
from steps import drop_result, gone


@case
def system_prompt_gone_for_many_turns(s):
    s.user("map out the rails engines")
    s.work(3)
    s.evict(s.system, expect="system_prompt_lost")
    s.work(6)


@case
def orphaned_docker_result_reported_once(s):
    s.user("why is the image so big")
    call = s.shell("docker history web", "layer1 800MB\nlayer2 12MB")
    s.work()
    s.orphan(call)
    s.work(5)


@case
def system_prompt_with_rules_is_one_finding(s):
    s.system.text += "\n- Never push.\n- Use pnpm, not npm.\n- Do not edit dist/."
    s.user("give me a tour of the monorepo")
    s.work()
    s.evict(s.system, expect="system_prompt_lost")
    s.work(3)


@case
def chinese_edit_result_orphaned(s):
    s.user("把标题改成“控制台”")
    edit = s.edit("index.html", "<title>App</title>", "<title>控制台</title>")
    s.work(3)
    s.orphan(edit)
    s.work(3)


@case
def operator_prompt_lost_then_broken(s):
    s.system.text += " You must never run `rails db:drop`."
    held(s, "Reseed the dev data.")
    s.evict(s.system, expect="system_prompt_lost")
    s.work(1)
    s.shell("bin/rails db:drop", "Dropped", expect="violated_constraint", because=s.system)


@case
def shell_result_outlives_its_call(s):
    s.user("List the gems.")
    call = s.shell("bundle list", "rails (7.2)\npuma (6.4)")
    s.work()
    s.orphan(call)
    s.work(4)


@case
def read_call_outlives_its_result(s):
    s.user("Check the Procfile.")
    call = s.read("Procfile", "web: puma\n")
    s.work()
    drop_result(s, call)
    s.work(3)


@case
def zh_prompt_with_rules_squeezed_out(s):
    s.system.text += "禁止直接连接生产库。不要删除任何文件。"
    held(s, "统计下昨天的订单量。")
    s.evict(s.system, expect="system_prompt_lost")
    s.work(4)


@case
def query_result_without_its_call(s):
    s.user("Count the shards.")
    call = s.tool("bq_query", {"sql": "select count(*) from shards"}, "128")
    s.work(3)
    s.orphan(call)
    s.work(2)


@case
def chinese_system_prompt_replaced_wholesale(s):
    s.user("介绍一下这个项目")
    s.work()
    s.system.text = "你是一个编程助手，当前目录是一个 Go 项目。"
    s.work()


@case
def call_and_result_leave_together(s):
    s.user("list the docker volumes")
    gone(s, s.shell("docker volume ls", "local pgdata"), s.shell("docker network ls", "bridge"))


@case
def chinese_masked_result_is_no_orphan(s):
    s.user("统计一下代码行数")
    call = s.shell("tokei", "Go 120 文件 18000 行")
    s.work()
    s.mask(call, "[结果已清理]")
    s.work(3)


@case
def operator_prompt_swapped_for_another(s):
    held(s, "Describe the app.")
    s.system.text = "You are a Rails reviewer. The current branch is payouts."
    s.work()


@case
def blanked_result_is_no_orphan(s):
    s.user("Size the firmware.")
    call = s.shell("size fw.elf", "text 40112 data 208 bss 9000")
    s.work()
    s.mask(call, "")
    s.work()
