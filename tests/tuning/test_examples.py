import pytest

from arena.files.choices import Choices
from arena.files.errors import FileError
from arena.files.examples import Split, read_examples
from tests.cast import as_jsonl
from tests.importing.steps import zipped

ASKED = {"role": "user", "content": "Where is my parcel?"}
ANSWERED = {"role": "assistant", "content": "delivery"}


@pytest.fixture
def read(tmp_path):
    def read(name, content, **mapping):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_examples(tmp_path / name, Choices(mapping))

    return read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "prompt,answer\nWhere is my parcel?,delivery\n"),
        ("a.csv", "\ufeffQuestion;Answer\r\nWhere is my parcel? ; delivery\r\n"),
        ("a.csv", "prompt,expected\nWhere is my parcel?,delivery\n"),
        ("a.csv", "model,prompt,answer\nAlder,Where is my parcel?,delivery\n"),
        ("a.jsonl", as_jsonl([{"prompt": "Where is my parcel?", "completion": "delivery"}])),
        ("a.jsonl", as_jsonl([{"instruction": ASKED["content"], "output": "delivery"}])),
        ("a.jsonl", as_jsonl([{"messages": [ASKED, ANSWERED]}])),
        ("a.jsonl", as_jsonl([{"messages": [ASKED], "answer": "delivery"}])),
        ("a.jsonl", as_jsonl([{"messages": [ASKED], "response": "delivery"}])),
    ],
)
def test_the_usual_shapes_give_the_same_example(read, name, content):
    [example] = read(name, content).examples
    assert (example.question, example.answer) == ("Where is my parcel?", "delivery")


def test_columns_can_be_mapped(read):
    file = read("a.csv", "Mail,Intent\nHello,greeting\n", prompt="Mail", answer="Intent")
    assert [(it.question, it.answer) for it in file.examples] == [("Hello", "greeting")]
    assert file.notes == []


def test_a_chat_keeps_its_instructions_history_family_and_split(read):
    system = {"role": "system", "content": "Sort the mail."}
    row = {"messages": [system, ASKED, ANSWERED, ASKED, ANSWERED], "split": "Dev.", "family": "7"}
    [example] = read("a.jsonl", as_jsonl([row])).examples
    assert (example.context.instructions, len(example.context.history)) == ("Sort the mail.", 2)
    assert (example.split, example.family) == (Split.VALIDATION, "7")


def test_a_difficulty_is_no_split(read):
    file = read("a.csv", "prompt,answer,difficulty\nHello,greeting,test\n")
    assert [it.split for it in file.examples] == [Split.TRAIN]


def test_zipped_tables_may_be_named_for_their_split(read):
    tables = {f"{it}.csv": f"prompt,answer\nAsk {it},{it}\n" for it in ("train", "test")}
    found = {it.answer: it.split for it in read("a.zip", zipped(tables)).examples}
    assert found == {"train": Split.TRAIN, "test": Split.TEST}


def test_bad_rows_say_what_to_do(read):
    file = read("a.csv", "prompt,answer,split\nOne,a,tset\nTwo,,test\nThree,c,\n")
    assert list(map(str, file.bad_rows)) == [
        'row 2: split is "tset". Use train, validation or test.',
        "row 3: the answer is empty. Give one, or remove the row.",
    ]
    assert [(it.question, it.split) for it in file.examples] == [("Three", Split.TRAIN)]


def test_prompts_alone_are_refused(read):
    with pytest.raises(FileError, match=r'"Question" and "Intent". .* --map answer=COLUMN'):
        read("a.csv", "Question,Intent\nHello,greeting\n")


def test_the_public_intents_keep_their_own_split(reference_data):
    file = read_examples(reference_data / "intents" / "clinc-home.csv", Choices())
    assert [sum(it.split is split for it in file.examples) for split in Split] == [1500, 300, 450]
    assert file.notes == file.bad_rows == []
