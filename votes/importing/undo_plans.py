"""What undoing an import would remove, hand over and keep. Nothing is changed here."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Sum

from arena.contests.models import Answer, Contestant, GivenLabel, Prompt
from arena.jobs.models import Job
from arena.scores.models import Compute, Perplexity, Score
from arena.wording import counted, listed
from votes.importing.receipts import Ids, Supplied, receipts_in
from votes.models import Vote

# Nothing else in an arena rests on these.
REPORTED: dict[str, Any] = {
    "score": Score.objects,
    "perplexity figure": Perplexity.objects,
    "compute figure": Compute.objects,
}
KINDS: dict[str, Any] = {
    "answer": Answer.everything,
    "prompt": Prompt.everything,
    "model": Contestant.everything,
    **REPORTED,
}
_REFERENCES = ("answer_a", "answer_b", "prompt", "contestant_a", "contestant_b")


def in_words(numbers: Mapping[str, int]) -> str:
    """Votes first. The order is set here, since PostgreSQL stores JSON keys in one of its own."""
    nouns = [noun for noun in numbers if noun not in KINDS] + list(KINDS)
    return listed([counted(numbers[noun], noun) for noun in nouns if numbers.get(noun)], most=12)


def has_leftovers(undone: Job) -> bool:
    kept = (rows.filter(added_by=undone).exists() for rows in KINDS.values())
    return undone.batches.exists() or any(kept)


class Holdings:
    """Whose an import's rows are once it is gone."""

    def __init__(self, imported: Job) -> None:
        self.imported, self.arena = imported, imported.arena
        self.receipts = receipts_in(self.arena)
        self.others = {job: it.supplied for job, it in self.receipts.items() if job != imported}
        self.votes = Vote.objects.filter(batch__in=list(imported.batches.all()))

    @cached_property
    def repeats(self) -> dict[int, Ids]:
        """By the batches of other imports: the votes that were in their files too."""
        published = set(self.arena.batches.filter(is_published=True).values_list("pk", flat=True))
        found = {}
        for supplied in self.others.values():
            for batch, ids in supplied.repeats.items():
                if batch in published and ids.root:
                    found[batch] = ids
        return found

    @cached_property
    def repeated(self) -> set[int]:
        return {pk for ids in self.repeats.values() for pk in ids.each()}

    def added(self, noun: str) -> set[int]:
        return set(KINDS[noun].filter(added_by=self.imported).values_list("pk", flat=True))

    def heirs(self, noun: str) -> dict[Job, set[int]]:
        """Each row that other imports supplied too goes to the first of them."""
        unclaimed, heirs = self.added(noun), {}
        for job, supplied in self.others.items():
            if unclaimed and (claimed := unclaimed.intersection(_ids(supplied, noun))):
                heirs[job] = claimed
                unclaimed -= claimed
        return heirs

    def labels(self) -> QuerySet[GivenLabel]:
        """Those to take back. A prompt that is merely kept keeps any that replaced no other."""
        same_label = GivenLabel.objects.filter(prompt=OuterRef("prompt"), label=OuterRef("label"))
        replaced_another = Exists(same_label.exclude(job=self.imported))
        given = GivenLabel.objects.filter(job=self.imported)
        return given.filter(replaced_another | ~Q(prompt__added_by=self.imported))

    def own(self, noun: str) -> set[int]:
        return self.added(noun).difference(*self.heirs(noun).values())


def _ids(supplied: Supplied, noun: str) -> Iterable[int]:
    ids: Ids = getattr(supplied, f"{noun}s".replace(" ", "_"))
    return ids.each()


class Plan:
    """With `everything`, the staff's votes, judges' verdicts, fetched answers and edits that rest
    on the import go too. What another import supplied never does."""

    def __init__(self, holdings: Holdings, *, everything: bool) -> None:
        self._holdings, self._arena = holdings, holdings.arena
        self.going = {noun: holdings.own(noun) for noun in KINDS}
        self.later_votes: dict[int, str] = {}
        self._spare(self._imported_votes_that_stay())
        later = self._arena.votes.filter(batch=None)
        if everything:
            # What an earlier undo had to keep is no longer an import's.
            self._spare_for_answers(self._answers().filter(added_by__state=Job.State.DONE))
            self._take_dependants(later)
        else:
            edited = self._arena.prompts.exclude(edited_at=None)
            self.going["prompt"].difference_update(edited.values_list("pk", flat=True))
        rows = later.values_list("pk", *_REFERENCES)
        self._spare(row[1:] for row in rows.iterator() if row[0] not in self.later_votes)
        self._spare_for_answers(self._answers())
        self._spare_models_in_use()

    def numbers(self) -> dict[str, int]:
        rows = {noun: len(ids) for noun, ids in self.going.items()}
        return {**Counter(self.later_votes.values()), **rows}

    def _answers(self) -> QuerySet[Answer]:
        return Answer.everything.filter(contestant__arena=self._arena)

    def _imported_votes_that_stay(self) -> Iterator[tuple[Any, ...]]:
        votes, repeated = self._arena.votes, self._holdings.repeated
        by_others = self._arena.batches.exclude(job=self._holdings.imported)
        if any(self.going[noun] for noun in ("answer", "prompt", "model")):
            yield from votes.filter(batch__in=by_others).values_list(*_REFERENCES).iterator()
            rest = votes.exclude(batch__in=by_others).values_list("pk", *_REFERENCES)
            for row in rest.iterator() if repeated else ():
                if row[0] in repeated:
                    yield row[1:]

    def _spare(self, votes: Iterable[tuple[Any, ...]]) -> None:
        for answer_a, answer_b, prompt, contestant_a, contestant_b in votes:
            self.going["answer"].difference_update((answer_a, answer_b))
            self.going["prompt"].discard(prompt)
            self.going["model"].difference_update((contestant_a, contestant_b))

    def _spare_for_answers(self, answers: QuerySet[Answer]) -> None:
        for pk, prompt, contestant in answers.values_list("pk", "prompt", "contestant").iterator():
            if pk not in self.going["answer"]:
                self.going["prompt"].discard(prompt)
                self.going["model"].discard(contestant)

    def _take_dependants(self, later: QuerySet[Vote]) -> None:
        answers = self.going["answer"]
        for pk, prompt in self._answers().values_list("pk", "prompt").iterator():
            if prompt in self.going["prompt"]:
                answers.add(pk)
        # An automatic tie also goes with the vote of its battle, which was stored before it.
        battles = set()
        rows = later.order_by("pk").values_list("pk", "source", "battle", "answer_a", "answer_b")
        for pk, source, battle, a, b in rows:
            if a in answers or b in answers or battle in battles:
                self.later_votes[pk] = vote_noun(source)
                if battle and source != Vote.Source.IDENTICAL:
                    battles.add(battle)

    def _spare_models_in_use(self) -> None:
        """A model that an admin connected stays, and so does one that has another's votes."""
        going = self.going["model"]
        models = Contestant.everything.filter(arena=self._arena)
        going.difference_update(models.exclude(endpoint=None).values_list("pk", flat=True))
        merged_into = dict(models.values_list("pk", "merged_into"))
        for pk in merged_into.keys() - going:
            kept = merged_into[pk]
            while kept:
                going.discard(kept)
                kept = merged_into[kept]


def confirmation(imported: Job) -> dict[str, str | bool]:
    """The parts of the page that asks before an undo."""
    holdings = Holdings(imported)
    votes: Counter[str] = Counter()
    shared: Counter[str] = Counter()
    if holdings.repeated:
        for pk, source, count in holdings.votes.values_list("pk", "source", "count").iterator():
            (shared if pk in holdings.repeated else votes)[vote_noun(source)] += count
    else:
        votes = numbers_of(holdings.votes)
    own = {noun: len(holdings.own(noun)) for noun in KINDS}
    shared.update({noun: len(holdings.added(noun)) - own[noun] for noun in KINDS})
    plain = Counter(Plan(holdings, everything=False).numbers())
    kept = Counter(own) - plain
    more = Counter(Plan(holdings, everything=True).numbers()) - plain if kept else Counter()
    receipt = holdings.receipts[imported]
    filled = {*receipt.first_keys.each(), *receipt.first_texts.each()} - holdings.own("prompt")
    return {
        "going": in_words(votes + plain),
        "changes_prompts": bool(filled) or holdings.labels().exists(),
        "changes_answers": bool(receipt.supplied.figures),
        "gave_mark": bool(receipt.supplied.in_use_today),
        "shared": in_words(shared),
        "kept": in_words(kept),
        "more": in_words(more),
    }


def vote_noun(source: str) -> str:
    if source == Vote.Source.JUDGE:
        return "LLM verdict"
    if source == Vote.Source.IDENTICAL:
        return "automatic tie"
    return "vote" if source == Vote.Source.IMPORT else "staff vote"


def numbers_of(votes: QuerySet[Vote]) -> Counter[str]:
    numbers: Counter[str] = Counter()
    for source, number in votes.values_list("source").annotate(n=Sum("count")).order_by("source"):
        numbers[vote_noun(source)] += number
    return numbers
