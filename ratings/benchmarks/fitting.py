"""Fitting an arena's scores again after they change."""

from django.db import transaction

from arena.contests.models import Arena
from arena.files.rows import ScoreRow
from arena.scores.figures import Figures
from ratings.benchmarks.agreement import agree, agree_with_perplexity
from ratings.benchmarks.efficiency import software_efficiency
from ratings.benchmarks.models import ProtocolResult
from ratings.benchmarks.protocols import by_protocol
from ratings.benchmarks.results import VERSION, Agreement, Efficiency, PerplexityAgreement, Scale
from ratings.benchmarks.scale import stitch
from ratings.models import Refresh
from ratings.refit.refreshing import Refresher
from ratings.refit.stored_json import to_stored


def fit_scores(arena: Arena) -> None:
    figures = Figures.of(arena)
    results = [
        _result(arena, protocol, rows, figures)
        for protocol, rows in by_protocol(figures.scores).items()
    ]
    with transaction.atomic():
        arena.benchmark_results.all().delete()
        ProtocolResult.objects.bulk_create(results)


def _result(arena: Arena, protocol: str, rows: list[ScoreRow], figures: Figures) -> ProtocolResult:
    scale = stitch(rows, arena.score_set.anchor_of(protocol))
    result = ProtocolResult(
        arena=arena,
        protocol=protocol,
        version=VERSION,
        scores=len(rows),
        unsourced=sum(not row.source for row in rows),
        scale=to_stored(Scale, scale),
        agreement=to_stored(Agreement, agree(rows)),
    )
    if perplexity := [row for row in figures.perplexity if row.protocol == protocol]:
        result.perplexity = to_stored(PerplexityAgreement, agree_with_perplexity(rows, perplexity))
    if figures.compute:
        result.efficiency = to_stored(Efficiency, software_efficiency(scale, figures.compute))
    return result


SCALES = Refresher(
    kind=Refresh.Kind.SCORES,
    version=str(VERSION),
    work=fit_scores,
    follows="score_set__revision",
    if_unsettled="The scores did not settle on one scale. An admin can try another anchor.",
)
