from tests.fuzz import file_targets, text_targets
from tests.fuzz.target import Target

TARGETS = {
    each.name: each
    for module in (file_targets, text_targets)
    for each in vars(module).values()
    if isinstance(each, Target)
}
