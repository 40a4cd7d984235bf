import csv
import io

import pytest

from testbed.fake_provider import answer
from testbed.installation import Installation

VOTES = "prompt_id,model_a,model_b,winner\n" + "".join(
    f"{n},Alder,=Birch,{'model_a' if n % 4 else 'tie'}\n" for n in range(12)
)
ROW_KEYS = {"model", "rating", "lower", "upper", "rank_best", "rank_worst", "votes"}


def largest_gap(board, expected_file):
    with expected_file.open() as lines:
        expected = {row["model"]: float(row["rating"]) for row in csv.DictReader(lines)}
    found = {row["model"]: row["rating"] for row in board["models"]}
    assert found.keys() == expected.keys()
    return max(abs(found[name] - expected[name]) for name in expected)


@pytest.mark.parametrize(("name", "votes"), [("vicuna80", 7040), ("llmfao", 8931)])
@pytest.mark.slow(on_servers=True)
def test_public_votes_give_their_known_ratings(installation, reference_data, name, votes):
    folder = reference_data / name
    files = [folder / each for each in ("prompts.csv", "answers.jsonl", "votes.csv")]
    installation.run("import", name, *files)
    board = installation.json("leaderboard", name, "--no-style")
    assert board["votes"] == votes
    assert largest_gap(board, folder / "expected_ratings.csv") < 2


@pytest.mark.slow
def test_public_pair_counts_give_their_known_ratings(installation, reference_data):
    folder = reference_data / "chatbot-arena"
    board = installation.json("rate", folder / "pair_counts.csv")
    assert board["votes"] == 1_670_250
    assert largest_gap(board, folder / "expected_ratings.csv") < 2


@pytest.mark.slow(on_servers=True)
def test_rate_needs_no_database_and_agrees_with_the_leaderboard(installation):
    votes = installation.write("votes.csv", VOTES)
    nowhere = Installation(installation.folder / "nowhere")
    rated = nowhere.json("rate", votes)
    assert list(nowhere.folder.iterdir()) == []
    assert (rated["votes"], rated["prompts"]) == (12, 12)
    assert rated["models"][0].keys() >= ROW_KEYS
    assert installation.run("import", "Memos", votes).stdout == ""
    stored = installation.json("leaderboard", "memos")
    assert [row["rating"] for row in stored["models"]] == [row["rating"] for row in rated["models"]]
    assert stored["winner"] == rated["winner"]


@pytest.mark.slow(on_servers=True)
def test_rate_and_import_are_told_the_encoding_and_what_the_winners_mean(installation):
    votes = installation.folder / "votes.csv"
    rows = "model_a,model_b,winner\n樫,Ｅlm,1\nElm,樫,2\n樫,Elm,0\n"
    votes.write_bytes(rows.encode("shift_jis"))
    said = ("--encoding", "shift_jis", "--winner", "1=model_a,2=model_b", "--winner", "0=tie")
    installation.run("import", "Memos", votes, *said)
    for board in installation.json("rate", votes, *said), installation.json("leaderboard", "memos"):
        records = [(row["model"], row["wins"], row["ties"]) for row in board["models"]]
        assert records == [("樫", 2, 1), ("Elm", 0, 1)]


def test_rate_points_out_names_that_may_be_one_model(installation):
    votes = installation.write("votes.csv", VOTES.replace("Alder", "ALDER", 1))
    assert '"ALDER" and "Alder" are rated apart' in installation.run("rate", votes).stderr


@pytest.mark.slow
def test_a_name_stays_text_in_a_table_and_in_a_spreadsheet(installation):
    votes = installation.write("votes.csv", VOTES.replace("Alder", "[red]Alder"))
    assert "[red]Alder" in installation.run("rate", votes).stdout
    rows = csv.DictReader(io.StringIO(installation.run("rate", votes, "--format", "csv").stdout))
    assert [row["model"] for row in rows] == ["[red]Alder", "'=Birch"]


@pytest.mark.slow
def test_rate_controls_for_style_when_the_file_has_texts(installation):
    rows = [
        f"{n},{a},{b},{'word ' * (40 if n % 5 else 5)},{'word ' * 15},model_{'a' if n % 5 else 'b'}"
        for n in range(200)
        for a, b in [("Wordy", "Plain") if n % 3 else ("Plain", "Wordy")]
    ]
    header = "prompt_id,model_a,model_b,answer_a,answer_b,winner"
    votes = installation.write("votes.csv", "\n".join([header, *rows]))
    controlled, raw = (
        installation.json("rate", votes),
        installation.json("rate", votes, "--no-style"),
    )
    assert controlled["style"]["length"]["lower"] > 0
    assert raw["style"] == {}
    assert raw["models"][0]["model"] == "Wordy"


@pytest.mark.slow
def test_resampling_votes_gives_narrower_intervals(installation, reference_data):
    def width(*flags):
        board = installation.json("rate", reference_data / "vicuna80" / "votes.csv", *flags)
        assert board.get("resampled") == ("votes" if flags else None)
        return sum(row["upper"] - row["lower"] for row in board["models"])

    assert width() > 1.3 * width("--resample", "votes")


@pytest.mark.slow(on_servers=True)
def test_generate_fetches_with_no_server_and_the_export_imports_again(installation, provider):
    provider.respond = lambda request: answer(f"On {request.prompt}")
    installation.environment["MY_KEY"] = "secret-key"
    installation.run("import", "Memos", installation.write("p.csv", "prompt\nOne\nTwo\n"))
    model = ["--url", provider.url, "--model", "m", "--protocol", "gemini", "--key-env", "MY_KEY"]
    installation.run("add-model", "Memos", "Alder", *model)
    assert "Fetched 2 of 2 answers." in installation.run("generate", "Memos").stderr
    assert provider.chats[0].headers["x-goog-api-key"] == "secret-key"
    installation.run("export", "Memos", "--what", "answers", "-o", "answers.jsonl")
    assert "secret-key" not in (installation.folder / "answers.jsonl").read_text()
    assert "2 answers" in installation.run("import", "Copy", "answers.jsonl").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rate", "missing.csv"], "missing.csv"),
        (["rate", "prompts.csv"], "not votes"),
        (["leaderboard", "nothing"], 'no arena named "nothing"'),
        (["import", "Memos", "bad.csv"], "row 2"),
        (["add-model", "Memos", "A", "--url", "nonsense", "--model", "m"], "http"),
    ],
)
@pytest.mark.slow(on_servers=True)
def test_a_mistake_gives_one_message_and_no_traceback(installation, arguments, message):
    installation.write("prompts.csv", "prompt\nHello\n")
    installation.write("bad.csv", "model_a,model_b,winner\nAlder,Birch,maybe\n")
    result = installation.run(*arguments, succeeds=False)
    assert message in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize("output_format", ["csv", "table"])
@pytest.mark.slow
def test_names_are_printed_whatever_the_locale(installation, output_format):
    votes = installation.write("votes.csv", VOTES.replace("Alder", "Érable 楓"))
    installation.environment["PYTHONIOENCODING"] = "ascii"
    assert "Érable 楓" in installation.run("rate", votes, "--format", output_format).stdout
