"""All that a file holds, gathered from its tables, with what was understood of each."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import chain
from operator import attrgetter

from arena.files import limits
from arena.files.attachments.reading import AttachmentFile
from arena.files.building import SAME_MODEL, build_rows
from arena.files.building_figures import FigureBuilder
from arena.files.cells.winners import Winners, value_key
from arena.files.choices import Choices
from arena.files.columns.assignment import Assignment
from arena.files.columns.layouts import COMPUTE, PERPLEXITY, SCORES, Layout
from arena.files.columns.mapping import checked_mapping
from arena.files.columns.matching import match_layout
from arena.files.errors import BadRow, EmptyFileError, FileError, quoted, refusal_of
from arena.files.formats.choosing import IN_A_ZIP, SEVERAL_TABLES, check_size, open_file
from arena.files.named_files.converting import Converter
from arena.files.named_files.zipped_tables import table_bytes, table_entries, visible_entries
from arena.files.named_files.zips import Zip, open_zip
from arena.files.rows import (
    AnswerRow,
    ComputeRow,
    Kind,
    PerplexityRow,
    PromptRow,
    ScoreRow,
    VoteRow,
)
from arena.files.spellings import plain_name
from arena.files.table import Table, too_many_rows
from arena.wording import counted, listed

FILES_LISTED = 5
# A file is of the first kind that it has rows of. Each kind names the field with its rows.
_PRECEDENCE = (Kind.VOTES, Kind.ANSWERS, Kind.PROMPTS, Kind.SCORES, Kind.PERPLEXITY, Kind.COMPUTE)

# Told of each table, with no layout if it was not understood, before its cells are let go.
Observer = Callable[[Assignment, Layout | None], None]


@dataclass
class Contents:
    name: str
    choices: Choices
    format: str = ""
    prompts: list[PromptRow] = field(default_factory=list)
    answers: list[AnswerRow] = field(default_factory=list)
    votes: list[VoteRow] = field(default_factory=list)
    scores: list[ScoreRow] = field(default_factory=list)
    perplexity: list[PerplexityRow] = field(default_factory=list)
    compute: list[ComputeRow] = field(default_factory=list)
    logged_answers: list[AnswerRow] = field(default_factory=list)
    attachments: dict[str, AttachmentFile] = field(default_factory=dict)
    bad_rows: list[BadRow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The winners that only the user can give a meaning, each with the one given, if any.
    asked_winners: dict[str, str] = field(default_factory=dict)
    _layouts: list[Layout] = field(default_factory=list)
    _misfits: list[FileError] = field(default_factory=list)
    _mapped: set[str] = field(default_factory=set)

    @property
    def kind(self) -> Kind:
        return next((kind for kind in _PRECEDENCE if getattr(self, kind)), Kind.PROMPTS)

    @property
    def _most_rows(self) -> int:
        return max(len(getattr(self, kind)) for kind in Kind)

    def load(self, data: bytes, observe: Observer | None = None) -> None:
        """Gather the good rows and the bad. A file with no good row is refused."""
        mapping = checked_mapping(self.choices.mapping.items())
        check_size(self.name, len(data))
        archive = None if self.choices.as_first_release else open_zip(self.name, data)
        converter = Converter(self.name, archive, opens_files=self.choices.opens_files)
        if archive:
            tables = self._zipped_tables(archive, mapping, converter)
        else:
            self.format, tables, self.notes = open_file(
                self.name, data, mapping, self.choices.encoding
            )
        for table in tables:
            self._add(table, mapping, converter, observe)
        self._keep_files_in_use(converter)
        unmapped = [
            f"No column is named {quoted(theirs)}, so it was not read as {ours}."
            for ours, theirs in mapping.items()
            if ours not in self._mapped
        ]
        if self._misfits and not self._layouts:
            raise FileError(" ".join([str(self._misfits[0]), *unmapped]))
        if not self._most_rows:
            raise self._emptiness()
        self.notes += unmapped + [f"Skipped {misfit}" for misfit in self._misfits]
        for written in self.choices.winners:
            if self.votes and value_key(written) not in self.asked_winners:
                self.notes.append(f"No winner is {quoted(written)}, so its meaning was not used.")

    def _zipped_tables(
        self, archive: Zip, mapping: dict[str, str], converter: Converter
    ) -> Iterable[Table]:
        entries = table_entries(archive, self.choices)
        self.format = SEVERAL_TABLES + IN_A_ZIP
        for entry in entries:
            path, converter.table = archive.path(entry), entry
            opened = open_file(path, table_bytes(archive, entry), mapping, self.choices.encoding)
            if len(entries) == 1:
                self.format, path = opened.format + IN_A_ZIP, ""
            self.notes += [f"{quoted(path)}: {note}" if path else note for note in opened.notes]
            for table in opened.tables:
                table.path = path
                yield table
        others = (it for it in visible_entries(archive) if it not in entries)
        unnamed = [quoted(archive.path(it)) for it in others if not converter.was_named(it)]
        if unnamed and self.choices.opens_files:
            self.notes.append(
                f"Left out {listed(unnamed, FILES_LISTED)}, which no good row names in attachments."
            )

    def _keep_files_in_use(self, converter: Converter) -> None:
        """A row may turn out to be bad after its files were converted."""
        if converter.files:
            rows: Iterable[PromptRow | AnswerRow | VoteRow]
            rows = chain(self.prompts, self.answers, self.votes)
            in_use = {it.digest for row in rows for it in row.context.attachments}
            self.attachments = {key: it for key, it in converter.files.items() if key in in_use}

    def _add(
        self, table: Table, mapping: dict[str, str], converter: Converter, observe: Observer | None
    ) -> None:
        layout = None
        if table.columns:
            assignment = Assignment(table, mapping)
            self._mapped |= assignment.mapped
            try:
                layout = match_layout(assignment, as_first_release=self.choices.as_first_release)
            except FileError as misfit:
                self._misfits.append(misfit.with_traceback(None))
            if observe:
                observe(assignment, layout)
            if layout is None:
                return
            self._build(assignment, layout, converter)
        notes = table.notes + [
            f"Skipped {counted(rows, 'row')} {reason}."
            for reason, rows in Counter(table.skipped.values()).items()
        ]
        self.notes += [f"{quoted(table.label)}: {note}" if table.label else note for note in notes]
        self.bad_rows += [BadRow(*bad, table.label) for bad in sorted(table.problems.items())]

    def _build(self, assignment: Assignment, layout: Layout, converter: Converter) -> None:
        table = assignment.table
        table.notes += assignment.notes
        if layout is SCORES:
            self.scores += FigureBuilder(table, assignment.cells).scores()
        elif layout is PERPLEXITY:
            self.perplexity += FigureBuilder(table, assignment.cells).perplexity()
        elif layout is COMPUTE:
            self.compute += FigureBuilder(table, assignment.cells).compute()
        else:
            is_current = not self.choices.as_first_release
            who_won = Winners(self.choices.winners, knows_phrases=is_current)
            built = build_rows(table, layout, assignment.cells, who_won, converter)
            self.asked_winners |= who_won.asked
            self.prompts += built.prompts
            self.answers += built.answers
            self.logged_answers += built.logged_answers
            self.votes += _between_two_models(table, built.votes) if is_current else built.votes
        self._layouts.append(layout)
        table.columns.clear()  # The next table, and the digest, need the room.
        if self._most_rows > limits.MAX_ROWS:
            raise too_many_rows(self.name, limits.MAX_ROWS)

    def _emptiness(self) -> FileError:
        if self.bad_rows:
            return refusal_of(self.name, self.bad_rows)
        why = " ".join(note for note in self.notes if "Skipped" in note)
        if not self._layouts:
            problem = f"the file holds no rows. {why or 'Save or export it again.'}"
        else:
            advice = why or "Add rows below the column names."
            problem = f"the file holds no {self._layouts[0].kind}. {advice}"
        return EmptyFileError.about(self.name, problem)


def _between_two_models(table: Table, votes: list[VoteRow]) -> list[VoteRow]:
    """Leaves out the votes between two spellings of one name."""
    names = {*map(attrgetter("model_a"), votes), *map(attrgetter("model_b"), votes)}
    if len(set(map(plain_name, names))) == len(names):
        return votes
    kept = []
    for vote in votes:
        if plain_name(vote.model_a) == plain_name(vote.model_b):
            table.skipped[vote.row] = SAME_MODEL
        else:
            kept.append(vote)
    return kept
