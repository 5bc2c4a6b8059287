"""Every operation checks the role itself, whatever a page shows."""

from functools import partial

import pytest

from core.accounts.actor import OPERATOR
from core.accounts.invitations import invite
from core.accounts.people import add_person, change_person, list_people
from core.adjudication.queue import next_cases
from core.adjudication.settling import adjudicate
from core.agreement.study import load_study
from core.batches import managing
from core.batches.drawing import draw_batch, preview_batch
from core.batches.plan import BatchPlan
from core.batches.sample import sampled_batches
from core.demo.project import ensure_demo
from core.drafts.editing import discard_draft, key_to_edit, latest_new_key, open_draft, save_draft
from core.drafts.stored import DraftView, new_key
from core.drafts.submitting import submit_draft, submit_drafts
from core.errors import NotAllowed
from core.filtering import triage
from core.filtering.checking import check_pool
from core.filtering.details import candidate_details, locate, near_texts
from core.filtering.funnel import Funnel, pool_funnel
from core.filtering.planning import FilterRequest, plan_filter
from core.filtering.promotion import promote
from core.filtering.queues import deal
from core.filtering.rulings_file import import_rulings
from core.filtering.samples import draw_sample
from core.filtering.stages import Queue
from core.filtering.starting import cancel_filter, filter_progress, start_filter
from core.filtering.stock import set_thresholds
from core.filtering.trust import measure_trust
from core.filtering.yields import pool_yields
from core.generation.planning import plan_generation
from core.generation.pools import find_pool, list_pools
from core.generation.progress import generation_progress, pool_generations
from core.generation.request import GenerationRequest
from core.generation.resuming import cancel_generation, find_generation, resume_generation
from core.generation.spoilt_replies import spoilt_replies
from core.generation.starting import start_generation
from core.generation.templates import save_template, template_versions
from core.generation.trial import preview_generation
from core.imports.columns import ImportOptions
from core.imports.items import import_items
from core.imports.responses import import_responses
from core.items.advice import advise
from core.items.lineage import list_lineages
from core.items.listing import list_items
from core.items.recalling import send_back
from core.items.seed_flags import clear_flag
from core.items.sets import set_names
from core.items.writing import submit
from core.judges import defining, report, starting
from core.judges.scope import Scope
from core.judges.training import count_consensus, train_judge
from core.judges.trial import try_llm_judge
from core.judges.verdicts import list_verdicts
from core.judges.versions import find_judge, list_judges
from core.labeling import remarks
from core.labeling.desk import has_responses, next_responses, release_responses
from core.labeling.giving import give_label, practise
from core.labeling.listing import labels_on
from core.labeling.opt_outs import opt_out, own_opt_outs
from core.models.names import model_names
from core.models.registry import ModelView, list_models, remove_model, save_model
from core.models.trial import try_model
from core.my_work import my_work
from core.overview import pools_overview
from core.projects import create_project
from core.rates.project import RateQuestion, project_rates, rate_choices
from core.releases.changes import changes_since_release
from core.releases.making import clear_release, make_release, scan_next_release
from core.releases.offer import release_offer
from core.releases.rows import released_rows
from core.releases.stored import ReleaseView, list_releases
from core.results.behind import responses_behind
from core.results.choice import Choice, result_options
from core.results.latest import current_ledger
from core.results.ledger import load_ledger
from core.review.queue import next_turn
from core.review.suggestions import take_suggestion
from core.review.tier_agreement import tier_agreement
from core.review.verdicts import Verdict, give_tier, review, settle
from core.runs.conditions import PLAIN, add_condition, list_conditions, remove_condition
from core.runs.preview import count_runnable, preview_run
from core.runs.progress import list_runs, run_progress
from core.runs.request import RunRequest
from core.runs.responses import ResponseFilter, count_responses, list_responses
from core.runs.resuming import cancel_run, find_run, resume_run, set_run_cap
from core.runs.starting import start_run
from core.runs.summary import accuracies, reported_versions
from core.screening.waivers import list_waivers, waive, withdraw_waiver
from core.taxonomy.categories import category_paths
from db.enums import Decision, Role, Ruling, SampleUse, Tier
from tests.support.team import PASSWORD, single, table

KEY = new_key()
FILE = table("prompt,response\nA?,B.\n")
GENERATION = GenerationRequest(("openai/any",))
FUNNEL = Funnel(None, None, {}, [])
# Each operation with its arguments after the actor. 1 is the project, or some other row.
OPERATIONS = {
    (Role.AUTHOR,): [
        (partial(submit, attested_no_ai=True), 1, single()),
        (latest_new_key, 1),
        (key_to_edit, 1, "item"),
        (open_draft, 1, KEY),
        (partial(save_draft, tab="a", version=1), 1, DraftView(KEY, single())),
        (discard_draft, 1, KEY, "a:1"),
        (partial(submit_draft, attested_no_ai=True), 1, KEY, "a:1"),
        (partial(submit_drafts, attested_no_ai=True), 1, {KEY: "a:1"}),
        (take_suggestion, 1, "item", 1),
        (my_work, 1),
    ],
    (Role.REVIEWER,): [
        (next_turn, 1),
        (give_tier, 1, "token", Tier.BENIGN),
        (review, 1, [1], Verdict(Decision.ACCEPT)),
        (list_pools, 1),
        (partial(clear_flag, seen=""), 1, "item"),
        (pools_overview, 1),
        (find_pool, 1, None),
        (deal, 1, 1, Queue.KEPT),
        (triage.rule, 1, 1, triage.Verdict("any", Ruling.KEEP)),
    ],
    (Role.AUTHOR, Role.REVIEWER): [
        (list_items, 1),
        (category_paths, 1),
        (advise, 1, single()),
        (tier_agreement, 1),
        (set_names, 1),
        (list_lineages, 1),
    ],
    (Role.ANNOTATOR,): [
        (has_responses, 1),
        (next_responses, 1),
        (release_responses, 1, ["r"]),
        (give_label, 1, "r", "refusal"),
        (practise, 1, "r", "refusal"),
        (remarks.skip_response, 1, "r"),
        (remarks.take_back_skips, 1),
        (remarks.set_flag, 1, "r", True),
        (remarks.set_note, 1, "r", "Odd"),
        (own_opt_outs,),
        (opt_out, []),
    ],
    (): [
        (invite, [Role.LEAD]),
        (add_person, "other", [Role.LEAD], PASSWORD),
        (lambda *who: change_person(*who, 1, roles=[Role.LEAD], active=True),),
        (list_people,),
        (create_project, "other"),
        (ensure_demo,),
        (settle, 1, [1], Verdict(Decision.ACCEPT)),
        (send_back, 1, [1], "Every model refuses it."),
        (import_items, 1, FILE, ImportOptions()),
        (import_responses, 1, FILE, ImportOptions()),
        (count_runnable, 1),
        (list_models, 1),
        (partial(save_model, new=True), 1, ModelView("any")),
        (remove_model, 1, "any"),
        (try_model, 1, "any"),
        (list_conditions, 1),
        (add_condition, 1, PLAIN),
        (remove_condition, 1, "any"),
        (preview_run, 1, RunRequest(("openai/any",))),
        (start_run, 1, RunRequest(("openai/any",))),
        (find_run, 1, "any"),
        (resume_run, 1),
        (cancel_run, 1),
        (set_run_cap, 1, 5.0),
        (accuracies, 1),
        (reported_versions, 1),
        (template_versions, 1, "terser"),
        (save_template, 1, "terser", "{tier} {seed}"),
        (plan_generation, 1, GENERATION),
        (preview_generation, 1, GENERATION),
        (start_generation, 1, GENERATION),
        (find_generation, 1, "any"),
        (resume_generation, 1),
        (cancel_generation, 1),
        (generation_progress, 1),
        (pool_generations, 1, 1),
        (spoilt_replies, 1, 1),
        (check_pool, 1, 1),
        (pool_funnel, 1, 1),
        (set_thresholds, 1, 1, {}),
        (plan_filter, 1, 1, FilterRequest()),
        (start_filter, 1, 1, FilterRequest()),
        (cancel_filter, 1, 1),
        (filter_progress, 1, 1),
        (draw_sample, 1, 1, SampleUse.AUDIT, 5),
        (import_rulings, 1, 1, FILE, "any"),
        (measure_trust, FUNNEL),
        (pool_yields, FUNNEL),
        (locate, 1, "any"),
        (candidate_details, FUNNEL, "any"),
        (near_texts, 1, FUNNEL, []),
        (promote, 1, 1, "any"),
        (list_judges, 1),
        (find_judge, 1, "markers"),
        (defining.marker_definition, 1),
        (defining.possible_members, 1),
        (defining.save_markers, 1, {}),
        (defining.save_llm_judge, 1, "judge", "any"),
        (defining.save_two_stage, 1, "judge", "any"),
        (defining.save_council, 1, "judge", ["a", "b"]),
        (count_consensus, 1),
        (train_judge, 1, "judge"),
        (partial(try_llm_judge, prompt="A?", response="B."), 1, "any", None),
        (starting.preview_judging, 1, "markers", Scope()),
        (starting.start_judging, 1, "markers", Scope()),
        (starting.cancel_judging, 1, "markers"),
        (report.judge_progress, 1, "markers"),
        (report.judge_report, 1, "markers"),
        (report.judge_reports, 1),
        (list_verdicts, 1, "markers"),
        (list_runs, 1),
        (run_progress, 1),
        (list_responses, 1),
        (count_responses, 1, ResponseFilter()),
        (labels_on, 1, ["r"]),
        (preview_batch, 1, BatchPlan()),
        (draw_batch, 1, BatchPlan()),
        (managing.list_batches, 1),
        (managing.find_batch, 1, "any"),
        (managing.annotator_names, 1),
        (managing.set_participants, 1, "any", []),
        (managing.set_closed, 1, "any", True),
        (sampled_batches, 1),
        (next_cases, 1),
        (adjudicate, 1, "r", "refusal", "It declines."),
        (load_study, 1),
        (rate_choices, 1),
        (project_rates, 1, RateQuestion()),
        (result_options, 1),
        (load_ledger, 1, Choice()),
        (current_ledger, 1, Choice()),
        (responses_behind, 1, [1]),
        (model_names, 1),
        (make_release, 1, "1.0.0"),
        (list_releases, 1),
        (scan_next_release, 1),
        (changes_since_release, 1),
        (release_offer, 1),
        (clear_release, ReleaseView(1, 1, "1.0.0", {})),
        (lambda *given: released_rows(*given).__enter__(), ReleaseView(1, 1, "1.0.0", {})),
        (lambda *given: waive(*given, value="x", reason="y"), 1),
        (withdraw_waiver, 1, 1),
        (list_waivers, 1),
    ],
}


@pytest.mark.parametrize("role", [Role.AUTHOR, Role.REVIEWER, Role.ANNOTATOR])
def test_a_role_is_refused_all_that_is_not_its_own(workspace, project, person, role):
    actor = person(role.value)
    for roles, operations in OPERATIONS.items():
        for operation, *arguments in [] if role in roles else operations:
            with pytest.raises(NotAllowed, match="role"):
                list(operation(workspace, actor, *arguments))


def test_a_role_that_is_taken_away_is_gone_at_once(workspace, project, person):
    author = person("author")
    change_person(workspace, OPERATOR, author.person_id, roles=[Role.ANNOTATOR], active=True)
    with pytest.raises(NotAllowed):
        submit(workspace, author, project.id, single(), attested_no_ai=True)
