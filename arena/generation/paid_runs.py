"""What fetching answers and running judges share."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Generic

from django.db import transaction

from arena.contests.models import Prompt
from arena.errors import UserError
from arena.generation import cut_prompts
from arena.generation.calls import AnyCall
from arena.generation.dispatching import Dispatcher
from arena.generation.ledger import Ledger
from arena.jobs.running import JobCancelled, Run
from arena.wording import counted, dollars, listed

# Each of these has used up its retries, so the server is most likely down.
FAILURES_IN_A_ROW = 8


class Tally:
    """A job's money and progress. Runs that share one take turns under one cap."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.ledger = Ledger(run, run.job.arguments["cap"])
        self.steps_done = self.steps = 0

    def cost(self) -> str:
        """To follow the report's first sentence."""
        job = self.run.job
        if not job.spent:
            return ""
        cost = f" Cost: {dollars(job.spent)}."
        if job.unconfirmed:
            cost += (
                f" That includes {dollars(job.unconfirmed)} that may be billed for requests "
                "that were broken off or reported no usage."
            )
        return cost

    def overspending(self) -> Iterator[str]:
        cap = self.ledger.cap
        overcharging = [name for name, beyond in self.ledger.overcharges.items() if beyond]
        if cap is not None and self.run.job.spent > cap and overcharging:
            yield (
                f"The cap was passed, because {listed(overcharging)} cost more than the token "
                "limit and prices allow for. Check the prices."
            )


class PaidRun(ABC, Generic[AnyCall]):
    """A job's calls to models: within its cap, with progress, and giving up on a dead server."""

    noun: str
    """What one call brings."""

    def __init__(self, tally: Tally, *, planned: int, left: int) -> None:
        """Fewer calls are `left` than were `planned` if the job is resumed."""
        self.tally, self.ledger = tally, tally.ledger
        self.run, self.job = tally.run, tally.run.job
        self.dispatcher: Dispatcher[AnyCall] = Dispatcher(self.run, self.ledger)
        self.total = max(planned, left)
        self.settled = self.total - left
        tally.steps += self.total
        tally.steps_done += self.settled
        self.streaks: Counter[str] = Counter()
        self.given_up: dict[str, str] = {}
        self.picture_refusals: dict[str, str] = {}
        self.failed_prompts: defaultdict[str, set[int]] = defaultdict(set)
        self.cut_prompts: Counter[str] = Counter()
        self.withdrawn = 0
        self.was_cancelled = False
        self.shown = ""

    @abstractmethod
    def store(self, calls: list[AnyCall]) -> None:
        """Keep what these calls brought, or why they failed."""

    @abstractmethod
    def prompt_id_of(self, call: AnyCall) -> int: ...

    @abstractmethod
    def no_longer_wanted(self, calls: list[AnyCall]) -> Callable[[AnyCall], bool]:
        """A test for calls whose model or prompt has been taken out of use since the run began.

        It is true of all such among these calls, and may be of others.
        """

    @abstractmethod
    def note_takes_no_pictures(self, call: AnyCall) -> None:
        """Mark this call's model, so that later runs leave it out of prompts with pictures."""

    def keep_turns(self, call: AnyCall) -> None:
        """Keep what an unfinished call has brought so far."""

    @abstractmethod
    def fetched(self) -> int:
        """How many the job has brought, also before it was resumed."""

    @abstractmethod
    def failures(self) -> list[str]:
        """Sentences for the report. Any makes the job a failed one."""

    def achieved(self) -> str:
        """The report's first sentence."""
        return f"Fetched {self.fetched():,} of {counted(self.total, self.noun)}."

    @property
    def reached_cap(self) -> bool:
        return self.dispatcher.has_waiting and not self.was_cancelled

    def make(self, calls: Sequence[AnyCall]) -> None:
        """Make these calls, as far as the cap, a cancellation and the servers allow."""
        for call in calls:
            self.dispatcher.add(call)
        with self.dispatcher:
            self._fetch()

    def complete(self, calls: Sequence[AnyCall]) -> str:
        """Make a job's only calls, and give its report."""
        self.make(calls)
        failures = self.failures()
        report = "\n".join([*self._report(), *failures])
        if self.was_cancelled:
            raise JobCancelled(report)
        cap_paid_for_nothing = self.reached_cap and not self.settled
        if self.given_up or failures or cap_paid_for_nothing:
            raise UserError(report)
        return report

    def _fetch(self) -> None:
        self._show_progress()
        self.was_cancelled = self.run.is_cancelled()
        has_gone_on = False
        while not self.was_cancelled and (has_gone_on or self._advance()):
            calls = self.dispatcher.collect()
            has_gone_on = self._need_not_wait_for(calls) and self._advance()
            if calls:
                self._settle(calls)
            elif self._stage() != self.shown:
                self._show_progress()
            self.was_cancelled = self.run.is_cancelled()

    def _need_not_wait_for(self, calls: list[AnyCall]) -> bool:
        """Nothing in them can stop the run, so the next requests go out before they are stored."""
        return bool(calls) and self.ledger.cap is None and all(call.is_answered for call in calls)

    def _advance(self) -> bool:
        while calls := self.dispatcher.up_next():
            unwanted = self.no_longer_wanted(calls)
            if not any(map(unwanted, calls)):
                break
            self.withdrawn += self.dispatcher.withdraw(unwanted)
        return self.dispatcher.advance()

    def _stage(self) -> str:
        count = f"{self.tally.steps_done:,} of {self.tally.steps:,}"
        if self.ledger.spent:
            at_most = "up to " if self.ledger.unconfirmed else ""
            count += f", {at_most}{dollars(self.ledger.spent)} spent"
        return "\n".join([count, *self.dispatcher.waits()])

    def _show_progress(self) -> None:
        self.shown = self._stage()
        self.run.progress(self.shown, self.tally.steps_done, self.tally.steps)

    @transaction.atomic
    def _settle(self, calls: list[AnyCall]) -> None:
        self.job.arena.lock()  # so that no erasure comes between this look and the writes
        erased = self._erased_among(map(self.prompt_id_of, calls))
        settled = []
        for call in calls:
            if call.error:
                self.failed_prompts[call.model.name].add(self.prompt_id_of(call))
            if self.prompt_id_of(call) in erased:
                self.withdrawn += int(call.is_finished)
            elif call.is_between_turns:
                self.keep_turns(call)
            elif call.refused_pictures:
                self._leave_out_of_pictures(call)
            elif call.error and call.error.blocks_endpoint:
                self.given_up[call.model.name] = str(call.error)  # not the model's failure
            elif call.is_finished:
                settled.append(call)
                self._watch_for_outage(call)
                self.cut_prompts[call.model.name] += int(call.is_answered and call.prompt_was_cut)
        if any(call.model.name in self.given_up for call in calls):
            self.dispatcher.drop(lambda call: call.model.name in self.given_up)
        if settled:
            self.store(settled)
            self.settled += len(settled)
            self.tally.steps_done += len(settled)
            self.job.arena.revise()
        self._show_progress()  # undoes all this if another worker has taken over

    def _erased_among(self, prompt_ids: Iterable[int]) -> set[int]:
        prompts = Prompt.everything.filter(pk__in=set(prompt_ids), status=Prompt.Status.ERASED)
        return set(prompts.values_list("pk", flat=True))

    def _unless_erased(self, name: str, error: str) -> str:
        """A provider's error may quote the prompt."""
        erased = self.job.arena.prompts.filter(status=Prompt.Status.ERASED)
        if self.failed_prompts[name].isdisjoint(erased.values_list("pk", flat=True)):
            return error
        return "The error is left out, since it may quote a prompt that has been erased."

    def _leave_out_of_pictures(self, refused: AnyCall) -> None:
        name = refused.model.name
        self.picture_refusals[name] = str(refused.error)
        self.note_takes_no_pictures(refused)
        self.dispatcher.drop(lambda call: call.model.name == name and bool(call.context.pictures))

    def _watch_for_outage(self, call: AnyCall) -> None:
        name, passing = call.model.name, call.error is not None and not call.error.permanent
        self.streaks[name] = self.streaks[name] + 1 if passing else 0
        if self.streaks[name] == FAILURES_IN_A_ROW:
            self.given_up[name] = f"{FAILURES_IN_A_ROW} failures in a row. {call.error}"

    def _report(self) -> Iterator[str]:
        yield self.achieved() + self.tally.cost()
        cap = self.ledger.cap
        if self.was_cancelled:
            yield "Cancelled. What was fetched is kept."
        elif self.reached_cap:
            yield f"Stopped, since one more {self.noun} could pass the cap of {dollars(cap or 0)}."
        yield from self.tally.overspending()
        yield from self.remarks()

    def remarks(self) -> Iterator[str]:
        """What was left out or given up on, for the report."""
        if self.withdrawn:
            yield (
                f"Left out {counted(self.withdrawn, self.noun)}, because a model was paused or "
                "changed, a prompt was retired or erased, or an import was undone."
            )
        for name, error in self.picture_refusals.items():
            reason = self._unless_erased(name, error)
            yield f"Left {name} out of prompts with pictures, which is no failure. {reason}"
        for name, error in self.given_up.items():
            yield f"Stopped asking {name}: {self._unless_erased(name, error)}"
        for name, prompts in self.cut_prompts.items():
            if prompts:
                yield cut_prompts.warning(name, prompts)
