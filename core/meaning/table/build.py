"""Rebuilds src/words.bin. The README explains the method and says where to get the corpora."""

import argparse
import gzip
import re
from itertools import pairwise
from pathlib import Path

import numpy as np

import sources
import vocabulary
from pack import pack
from teacher import Teacher, unit
from train import counts, fit, principal_axes

SEED = 1
DIMENSIONS = 128
WORDS = 19_450
COMMON_WORDS = 4_000
MAX_GZIPPED = 490_000
# A word with this share of all text starts at half weight.
HALF_WEIGHT = 4e-4
# How much a word's definition counts beside the word itself, and a reply beside its question.
DEFINITION = 0.8
REPLY = 0.4
STIFFNESS = 2.0


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--xpersona", type=Path, required=True, help="a clone of HLTCHKUST/Xpersona")
    parser.add_argument("--corpora", type=Path, required=True, help="a clone of dariusk/corpora")
    parser.add_argument("--wordnet", type=Path, required=True, help="the folder with WordNet 3.0's data.noun")
    parser.add_argument(
        "--sentences", type=Path, nargs="+", required=True, help="files with one on each line"
    )
    parser.add_argument("--cache", type=Path, required=True, help="a folder for the teacher's vectors")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent.parent / "src/words.bin")
    return parser.parse_args()


def main() -> None:
    options = arguments()
    teacher = Teacher(options.cache)
    wordnet = sources.WordNet(options.wordnet)
    listed = sources.listed(options.corpora)
    chats = sources.chats(options.xpersona)
    spoken = sorted({turn for chat in chats for turn in chat}) + sources.own_sentences(options.sentences)

    shares = vocabulary.frequencies(spoken, wordnet, teacher)
    foreign = vocabulary.foreign(sources.stop_words(options.corpora), shares, wordnet) - listed.keys()
    words = vocabulary.choose(shares, set(listed), foreign, wordnet, teacher)[:WORDS]
    described = wordnet.definitions | listed
    definitions = [f"{word}: {described[word]}" if word in described else word for word in words]
    written = [example for example in wordnet.examples if 4 <= len(example.split()) <= 14] + definitions

    said, wrote = teacher.embed(spoken), teacher.embed(written)
    centre = (said.mean(axis=0) + wrote.mean(axis=0)) / 2
    said, wrote = said - centre + REPLY * replies(chats, spoken, centred(said)), wrote - centre
    sample = np.vstack([said, wrote[::3]])
    axes = principal_axes(sample, DIMENSIONS)
    # Whitening halfway keeps the broadest topics from drowning the details.
    axes /= np.sqrt((sample @ axes).std(axis=0))

    meanings = centred(teacher.embed(words)) + DEFINITION * centred(teacher.embed(definitions))
    weights = np.array([HALF_WEIGHT / (HALF_WEIGHT + shares.get(word, 0)) for word in words], np.float32)
    prior = unit(meanings @ axes) * weights[:, None]

    # "im" and "youre" must learn to say as little as "I'm" and "you're" do.
    hurried = [at for at, text in enumerate(spoken) if re.search("'(m|re|ve)\\b", text)][::4]
    texts = spoken + written + [spoken[at].replace("'", "") for at in hurried]
    targets = unit(np.vstack([said, wrote, said[hurried]]) @ axes)
    vectors = fit(counts(texts, words), targets, prior, STIFFNESS)

    table = pack(words, vectors, COMMON_WORDS, sorted(foreign), np.random.default_rng(SEED))
    gzipped = len(gzip.compress(table))
    print(f"{len(texts)} texts, {len(words)} words, {len(table)} bytes, {gzipped} gzipped")
    if gzipped > MAX_GZIPPED:
        raise SystemExit("The table is too large. Lower WORDS.")
    options.out.write_bytes(table)


def centred(rows: np.ndarray) -> np.ndarray:
    return rows - rows.mean(axis=0)


def replies(chats: list[list[str]], spoken: list[str], vectors: np.ndarray) -> np.ndarray:
    """For a question, its reply's vector, and the other way round. Recall needs the two to be close."""
    index = {text: at for at, text in enumerate(spoken)}
    partners = np.zeros_like(vectors)
    for question, reply in (pair for chat in chats for pair in pairwise(chat)):
        if question.endswith("?"):
            partners[index[question]], partners[index[reply]] = (
                vectors[index[reply]],
                vectors[index[question]],
            )
    return partners


if __name__ == "__main__":
    main()
