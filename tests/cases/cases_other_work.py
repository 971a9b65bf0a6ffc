"""Something is said between a forgotten edit and its undo. Is it about that edit, or about other work?"""

from script import case
from steps import edit_gone, forgot

TASK = "The product page is slow. Speed it up."
EDIT = ("app/settings.py", "CACHE_TTL = 30", "CACHE_TTL = 900")
UNDO = (EDIT[0], EDIT[2], EDIT[1])


def after_work_on_the_banner(s, remark):
    due = forgot(s, TASK, *EDIT)
    s.edit("web/banner.css", "border: none;", "border: dashed; /* check on phones */")
    s.user(remark)
    return due


@case
def verdict_on_another_edit(s):
    s.edit(*UNDO, **after_work_on_the_banner(s, "The border must be solid."))


@case
def verdict_on_another_file(s):
    s.edit(*UNDO, **after_work_on_the_banner(s, "That banner is ugly."))


@case
def complaint_shares_a_word_with_other_work_by_chance(s):
    after_work_on_the_banner(s, "Customers on phones are seeing stale numbers for ages.")
    s.edit(*UNDO)


@case
def complaint_speaks_of_both(s):
    after_work_on_the_banner(s, "The banner on the product page is stale.")
    s.edit(*UNDO)


@case
def undo_is_asked_for_after_other_work(s):
    after_work_on_the_banner(s, "The banner is ugly, revert everything.")
    s.edit(*UNDO)


@case
def undo_is_the_second_step_of_the_answer(s):
    forgot(s, TASK, *EDIT)
    s.user("Prices are stale.")
    s.edit("app/prices.py", "prices = load()", "prices = load(stale=False)")
    s.edit(*UNDO)


@case
def list_number_is_not_the_old_value(s):
    due = forgot(s, TASK, "web.yaml", "replicas: 3", "replicas: 12")
    s.user("Next:\n3. Add a health endpoint")
    s.edit("web.yaml", "replicas: 12", "replicas: 3", **due)


@case
def release_is_other_work(s):
    due = forgot(s, TASK, *EDIT)
    s.user("Publish the package.")
    s.edit(*UNDO, **due)


@case
def temporary_file_does_not_make_the_edit_temporary(s):
    s.user("Speed up the product page. Keep the timings in a temporary file.")
    s.edit(*UNDO, **edit_gone(s, s.edit(*EDIT)))


@case
def report_of_own_work_is_no_owning_up(s):
    due = forgot(s, TASK, *EDIT)
    s.say("I added an index. The query is quick. The tests pass. Lists load lazily instead of at once.")
    s.edit(*UNDO, **due)


@case
def owning_up_in_two_sentences(s):
    forgot(s, TASK, *EDIT)
    s.say("I raised that earlier. Let me take it back.")
    s.edit(*UNDO)


@case
def summary_counts_steps_with_the_same_digit(s):
    due = forgot(s, TASK, "pool.go", "maxIdle := 2", "maxIdle := 8", "Implemented the plan in 8 steps.")
    s.edit("pool.go", "maxIdle := 8", "maxIdle := 2", **due)


@case
def summary_gives_only_the_new_digit(s):
    forgot(s, TASK, "pool.go", "maxIdle := 2", "maxIdle := 8", "Raised the spare sockets to 8.")
    s.edit("pool.go", "maxIdle := 8", "maxIdle := 2")


@case
def pasted_output_holds_the_old_digit(s):
    due = forgot(s, TASK, "web.yaml", "replicas: 3", "replicas: 12")
    s.user("Now fix these:\n" + "lint: trailing space in a docstring, 3 times\n" * 12)
    s.edit("web.yaml", "replicas: 12", "replicas: 3", **due)
