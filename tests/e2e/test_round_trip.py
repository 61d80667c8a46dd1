"""Random tables in random dialects read back exactly as they were written."""
import bz2
import csv
import gzip
import io
import lzma
import random

import pytest

# Each family's spellings are easily taken for one another, or for something else than a value.
FAMILIES = [
    ["011", "11", "2.1", "2.10", "11.0"],
    ["AaBb", "AABB", "aabb", "aabb."],
    ["1234567890123456789", "1234567890123456790", "1e3", "1000"],
    ["02134", "2134", "+1", "1", "-0", "0"],
    ["-ve", "+ve", "+", "-", "=", "<=50K"],
    ["NA", "N/A", "null", "?", "EU"],
    ["a,b", "a;b", "a|b", "a b", "a\tb", 'a "b"', "a\nb", "#a", "it's", "a\\b"],
    ["süß", "SÜSS", "猫", "кот", "🐦"],
    ["true", "True", "TRUE", "None", "inf"],
]
MISSING_WORDS = {"NA", "N/A", "null", "?"}


class Dialect:
    def __init__(self, rng):
        self.separator = rng.choice(",;\t| ")
        self.decimal = rng.choice(".,")
        self.thousands = rng.choice(["", "", "." if self.decimal == "," else ","])
        self.quoted = rng.choice(["needed", "text", "all"])
        self.line_end = rng.choice(["\n", "\r\n", "\r"])
        self.header = rng.random() < 0.8
        self.title = self.header and rng.random() < 0.3
        self.index = self.header and rng.random() < 0.3
        self.encoding = rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16", "gb18030"])
        self.pack = rng.choice([bytes, bytes, gzip.compress, bz2.compress, lzma.compress])

    def field(self, value):
        is_text = isinstance(value, str)
        text = value if is_text else f"{value:{',' if self.thousands else ''}}".translate(
            {ord("."): self.decimal, ord(","): self.thousands})
        needed = (text in MISSING_WORDS or set(text) & set(self.separator + '"\n')
                  or (self.separator == " " and (not text or "\t" in text)))
        if needed or self.quoted == "all" or (self.quoted == "text" and is_text):
            return '"' + text.replace('"', '""') + '"'
        return text

    def write(self, rng, names, rows):
        table = [names] * self.header + rows
        if self.index:
            table = [[(i - 1) % 7 if i else "", *row] for i, row in enumerate(table)]
        lines = ["A title that has more words than any table has columns"] * self.title
        for row in table:
            lines += [""] * (rng.random() < 0.05) + [self.separator.join(map(self.field, row))]
        text = self.line_end.join(lines) + self.line_end * rng.randrange(3)
        return self.pack(text.encode(self.encoding))


def values(rng, rows):
    family = rng.choice(FAMILIES)
    chosen = rng.sample(family, rng.randint(2, 4))
    return rng.sample([chosen[i % len(chosen)] for i in range(rows)], rows)


def number(rng):
    """It never has three decimals, as those could be thousands."""
    return round(rng.gauss(0, 10 ** rng.randrange(7)), rng.choice([1, 2, 9])) + 0.0625


@pytest.mark.parametrize("seed", range(100))
def test_a_table_reads_back_as_it_was_written(lab, seed):
    rng = random.Random(seed)
    dialect, count, width = Dialect(rng), rng.randint(24, 60), rng.randint(1, 5)
    numbers = [[number(rng) for _ in range(width)] for _ in range(count)]
    categories, labels = values(rng, count), values(rng, count)
    names = [f"x {j}" for j in range(width)] + ["group", "kind"]
    rows = [[*x, category, label] for x, category, label in zip(numbers, categories, labels)]
    (lab.folder / "t").write_bytes(dialect.write(rng, names, rows))
    encoding = ["--encoding", dialect.encoding] * (not dialect.encoding.startswith("utf-8"))

    lab.call("fit", "t", "-o", "m", "--method", "euclidean", "--set", "scale=none", *encoding,
             "--categorical", dialect.index + width + 1, "--label", dialect.index + width + 2)
    _, *read = csv.reader(io.StringIO(lab.call("transform", "m", "t", *encoding).stdout))
    levels = list(dict.fromkeys(categories))
    assert [[*map(float, row[:-1]), row[-1]] for row in read] == [
        [*x, *(category == level for level in levels), label]
        for x, category, label in zip(numbers, categories, labels)]
    predicted = list(csv.reader(io.StringIO(lab.call("predict", "m", "t", *encoding).stdout)))
    assert len(predicted) == count and {name for name, in predicted} <= set(labels)
