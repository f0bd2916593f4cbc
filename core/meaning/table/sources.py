"""Reads the corpora."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from words import split

# Lists in Corpora whose words deserve rows, with what they are. None of these names a licence of its own.
LISTS = {
    "corporations/cars": "a make of car",
    "foods/breads_and_pastries": "food",
    "foods/condiments": "food",
    "foods/fruits": "a fruit",
    "foods/herbs_n_spices": "food",
    "foods/vegetables": "a vegetable",
    "geography/countries": "a country",
    "humans/firstNames": "a person's name",
    "humans/occupations": "a job",
    "music/instruments": "a musical instrument",
    "objects/clothing": "clothes",
    "technology/appliances": "an appliance",
}
FOREIGN = ["da", "de", "es", "fi", "fr", "it", "nl", "no", "pl", "pt", "sv", "tr"]
# WordNet's senses, as a word and a sense number, under which everyday nouns are found.
EVERYDAY = """food.1 food.2 beverage.1 professional.1 worker.1 scientist.1 relative.1 illness.1 disorder.1
symptom.1 medicine.2 sport.1 game.1 dog.1 domestic_cat.1 motor_vehicle.1 musical_instrument.1 clothing.1
furniture.1 home_appliance.1 housing.1 religion.1 discipline.1 city.1 country.2 state.1""".split()


def tidy(text: str) -> str:
    return " ".join(text.split())


def chats(xpersona: Path) -> list[list[str]]:
    """Each chat's turns in order. A line of a persona is a chat of one turn."""
    found = []
    for part in ["valid", "test"]:
        for chat in json.loads((xpersona / f"dataset/En_persona_{part}.json").read_text()):
            found += [[line] for line in chat["persona"]]
            found.append([turn for pair in chat["dialogue"] for turn in pair])
    return found


def own_sentences(paths: list[Path]) -> list[str]:
    lines = (line for path in sorted(paths) for line in path.read_text().splitlines())
    return sorted({tidy(line) for line in lines if line.strip() and line[0] != "#" and "{" not in line})


def strings(path: Path) -> Iterator[str]:
    for value in json.loads(path.read_text()).values():
        if isinstance(value, list):
            yield from (item for item in value if isinstance(item, str))


def listed(corpora: Path) -> dict[str, str]:
    """Words that must have rows, each with a description."""
    described = {}
    for name, description in LISTS.items():
        items = map(split, strings(corpora / f"data/{name}.json"))
        described |= {words[0]: description for words in items if len(words) == 1}
    for line in Path(__file__).with_name("glossary.txt").read_text().splitlines():
        if not line.startswith("#"):
            description, words = line.split(":")
            described |= dict.fromkeys(words.split(), description)
    return described


def stop_words(corpora: Path) -> set[str]:
    """The stop words of other languages that are written in Latin letters."""
    items = (item for code in FOREIGN for item in strings(corpora / f"data/words/stopwords/{code}.json"))
    return {word for item in items for word in split(item) if word.isascii() and 2 <= len(word) <= 5}


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.examples: list[str] = []
        self.counts: Counter[str] = Counter()
        self.common: set[str] = set()
        self.definitions: dict[str, str] = {}
        self.everyday: set[str] = set()
        tagged: dict[str, int] = {}
        for part in ["noun", "verb", "adj", "adv"]:
            glosses, children = self._synsets(folder / f"data.{part}")
            senses = {}
            for word, _, count, *fields in map(str.split, entries(folder / f"index.{part}")):
                senses[word] = fields[-int(count) :]
                # Senses come commonest first, and the part of speech with most attested senses wins.
                attested = int(fields[-int(count) - 1])
                if attested > tagged.get(word, -1):
                    tagged[word], self.definitions[word] = attested, glosses[senses[word][0]]
            if part == "noun":
                roots = (root.split(".") for root in EVERYDAY)
                below = descendants([senses[word][int(sense) - 1] for word, sense in roots], children)
                self.everyday = {word for word, offsets in senses.items() if offsets[0] in below}

    def _synsets(self, path: Path) -> tuple[dict[str, str], dict[str, list[str]]]:
        glosses, children = {}, defaultdict(list)
        for line in entries(path):
            head, gloss = line.split(" | ", 1)
            offset, _, _, count, *fields = head.split()
            names = (name.split("(")[0] for name in fields[: 2 * int(count, 16) : 2])
            self.common.update(name for name in names if name.islower())
            children[offset] = re.findall(r" ~i? (\d{8}) n", head)
            definition = re.sub(r"\(.*?\)", "", gloss).split(";")[0]
            glosses[offset] = " ".join(definition.split()[:14])
            self.examples += re.findall(r'"([^"]+)"', gloss)
            self.counts.update(split(gloss))
        return glosses, children


def entries(path: Path) -> Iterator[str]:
    return (line for line in path.read_text().splitlines() if not line.startswith(" "))


def descendants(offsets: list[str], children: dict[str, list[str]]) -> set[str]:
    return set(offsets).union(*(descendants(children[offset], children) for offset in offsets))
