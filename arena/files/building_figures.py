"""A table with known columns to rows of scores, perplexity or training compute."""

from collections.abc import Iterable

from arena.files.cells import texts
from arena.files.cells.percentages import Figures, settle_unit
from arena.files.columns import layouts
from arena.files.errors import quoted
from arena.files.parsing import ColumnParser
from arena.files.rows import ComputeRow, PerplexityRow, ScoreRow


class FigureBuilder(ColumnParser):
    """Each method gives the good rows. What is wrong with the others is left in the table."""

    def scores(self) -> list[ScoreRow]:
        table = self._table
        benchmarks = list(self._column("benchmark", texts.benchmark, ""))
        scores = list(self._column("score", self._figures("score").signed, None))
        are_percentages = settle_unit(table, benchmarks, scores)
        cells = zip(
            table.rows,
            self._models(),
            benchmarks,
            scores,
            self._column("stderr", self._figures("stderr").positive, None),
            self._column("chance", self._figures("chance").chance, None),
            self._moments("date"),
            self._column("source", texts.citation, ""),
            self._column("protocol", texts.optional_name, ""),
            strict=True,
        )
        rows = []
        for row, model, benchmark, score, stderr, chance, released, source, protocol in cells:
            if score:
                error = (
                    stderr.fraction(are_percentages or score.has_percent_sign) if stderr else None
                )
                figures = (score.fraction(are_percentages), error, chance)
                day = released.date() if released else None
                rows.append(ScoreRow(row, model, benchmark, *figures, day, source, protocol))
            elif row not in table.problems:
                table.skipped[row] = "with no score"
        self._reject_second_chances(self.good(rows))
        return self.good(rows)

    def perplexity(self) -> list[PerplexityRow]:
        cells = zip(
            self._table.rows,
            self._models(),
            self._column("corpus", texts.corpus, ""),
            self._decimals("bits_per_byte"),
            self._decimals("stderr"),
            self._column("source", texts.citation, ""),
            self._column("protocol", texts.optional_name, ""),
            strict=True,
        )
        rows = []
        for row, model, corpus, bits, stderr, source, protocol in cells:
            if bits is not None:
                rows.append(PerplexityRow(row, model, corpus, bits, stderr, source, protocol))
            elif row not in self._table.problems:
                self._table.skipped[row] = "with no bits_per_byte"
        return self.good(rows)

    def compute(self) -> list[ComputeRow]:
        cells = zip(
            self._table.rows,
            self._models(),
            self._column("training_compute", self._amounts("training_compute").compute, None),
            self._column("family", texts.optional_name, ""),
            self._column("distilled", lambda it: texts.yes_or_no(texts.optional_name(it)), False),
            strict=True,
        )
        rows = []
        for row, model, compute, family, distilled in cells:
            if compute is not None:
                rows.append(ComputeRow(row, model, compute, family, distilled))
            elif row not in self._table.problems:
                self._table.skipped[row] = "with no training_compute"
        self._reject_second_accounts(self.good(rows))
        return self.good(rows)

    def _models(self) -> Iterable[str]:
        models = self._column("model", texts.model, "")
        return map(_exact_model, models, self._column("version", texts.optional_name, ""))

    def _reject_second_accounts(self, rows: list[ComputeRow]) -> None:
        first_of: dict[str, ComputeRow] = {}
        for row in rows:
            first = first_of.setdefault(row.model, row)
            if first[1:] != row[1:]:
                problem = f"{quoted(row.model)} has other values in row {first.row}. Keep one."
                self._table.reject(row.row, problem)

    def _reject_second_chances(self, scores: list[ScoreRow]) -> None:
        first_with: dict[tuple[str, str], ScoreRow] = {}
        for score in (it for it in scores if it.chance is not None):
            first = first_with.setdefault((score.benchmark, score.protocol), score)
            if first.chance != score.chance:
                problem = f"chance differs from that in row {first.row}. Give a benchmark one."
                self._table.reject(score.row, problem)

    def _figures(self, name: str) -> Figures:
        cells = self._cells.get(name, [])
        heading = next((it.heading for it in self._table.columns if it.cells is cells), "")
        return Figures(cells, self._table, heading)


def _exact_model(model: str, version: str) -> str:
    """Two versions of a model are two models."""
    if version in model.split() or model.endswith(f"-{version}") or not version:
        return model
    if layouts.letters(model) in layouts.letters(version):
        return version
    return f"{model} ({version})"
