import json
from pathlib import Path

import click

from arena.errors import UserError

format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "json"]),
    default="table",
    show_default=True,
)
map_option = click.option(
    "--map", "mapping", multiple=True, metavar="OURS=THEIRS", help="Read a column as one of ours."
)
anchor_option = click.option(
    "--anchor",
    default="",
    metavar="BENCHMARK",
    help="Sets the scale's zero and unit. By default, the benchmark with the most scores.",
)
protocol_option = click.option(
    "--protocol", help="Which scores to use, if the file has several protocols."
)


@click.group()
def benchmarks() -> None:
    """Read files of public benchmark scores. These need no database."""


@benchmarks.command()
@click.argument("path", metavar="FILE", type=click.Path(path_type=Path))
@anchor_option
@protocol_option
@map_option
@format_option
def stitch(
    path: Path, anchor: str, protocol: str | None, mapping: tuple[str, ...], output_format: str
) -> None:
    """Put models and benchmarks on one scale."""
    from ratings.benchmarks.from_files import one_protocol, read_protocols, stitch_one
    from ratings.benchmarks.printing import print_scale

    scale = stitch_one(one_protocol(read_protocols([path], mapping), protocol), anchor)
    if output_format == "json":
        click.echo(json.dumps(scale, indent=2))
    else:
        print_scale(scale)


@benchmarks.command()
@click.argument(
    "paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option(
    "--perplexity",
    metavar="FILE",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Compare bits per byte with the scores too. It has the columns model, corpus, "
    "bits_per_byte and protocol. Scores that state no protocol go by their file's name. "
    "Give it once for each file.",
)
@map_option
@format_option
def agree(
    paths: tuple[Path, ...],
    perplexity: tuple[Path, ...],
    mapping: tuple[str, ...],
    output_format: str,
) -> None:
    """Say how far benchmarks agree. Several protocols, or files, are shown side by side."""
    from ratings.benchmarks import agreement
    from ratings.benchmarks.from_files import perplexity_by_protocol, read_protocols
    from ratings.benchmarks.printing import print_agreements, print_perplexity

    scores = read_protocols(paths, mapping)
    bits = perplexity_by_protocol(perplexity, mapping, scores, paths[0].stem) if perplexity else {}
    found = {name: agreement.agree(rows) for name, rows in scores.items()}
    beside = {name: agreement.agree_with_perplexity(scores[name], bits[name]) for name in bits}

    def as_json(protocol: str) -> dict[str, object]:
        figures = {"protocol": protocol, **found[protocol]}
        if perplexity:
            detail = beside.get(protocol)
            figures |= {"perplexity_tau": detail and detail["mean_tau"], "perplexity": detail}
        return figures

    if output_format == "json":
        first, *others = map(as_json, found)
        click.echo(json.dumps({**first, "other_protocols": others}, indent=2))
    else:
        print_agreements(found)
        if beside:
            print_perplexity(beside, names_protocols=len(found) > 1)


@benchmarks.command()
@click.argument("path", metavar="SCORES", type=click.Path(path_type=Path))
@click.option(
    "--models",
    metavar="FILE",
    required=True,
    multiple=True,
    type=click.Path(path_type=Path),
    help="It has the columns model, training_compute (FLOP, as in 3.8e25), family and distilled. "
    "A family is one recipe in several sizes, and it takes two with three models each. "
    "Give it once for each file.",
)
@anchor_option
@protocol_option
@map_option
@format_option
def efficiency(
    path: Path,
    models: tuple[Path, ...],
    *,
    anchor: str,
    protocol: str | None,
    mapping: tuple[str, ...],
    output_format: str,
) -> None:
    """Say how many times less compute the same capability takes each year."""
    from ratings.benchmarks.efficiency import software_efficiency
    from ratings.benchmarks.from_files import one_protocol, read_compute, read_protocols, stitch_one
    from ratings.benchmarks.printing import print_efficiency

    scores = one_protocol(read_protocols([path], mapping), protocol)
    compute = read_compute(models, mapping, scores)
    scale = stitch_one(scores, anchor)
    found = software_efficiency(scale, compute)
    if found["missing"]:
        raise UserError(f"There is no figure for software efficiency. {found['missing']}")
    if output_format == "json":
        click.echo(json.dumps({"anchor": scale["anchors"][0], **found}, indent=2))
    else:
        print_efficiency(found)
