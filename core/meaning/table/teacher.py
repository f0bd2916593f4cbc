"""The sentence model that the table imitates."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer, Truncation

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
TOKENS_A_BATCH = 512


class Teacher:
    def __init__(self, cache: Path) -> None:
        self.cache = cache
        self.tokenizer_file = hf_hub_download(MODEL, "tokenizer.json", revision=REVISION)
        tokenizer = Tokenizer.from_file(self.tokenizer_file)
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=64)
        self.tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        model = hf_hub_download(MODEL, "onnx/model.onnx", revision=REVISION)
        self.session = onnxruntime.InferenceSession(model, options)
        self.known: dict[str, np.ndarray] = {}
        cache.mkdir(parents=True, exist_ok=True)
        for path in cache.glob("*.npz"):
            with np.load(path) as part:
                self.known.update(zip(part["texts"].tolist(), part["vectors"]))

    def embed(self, texts: list[str]) -> np.ndarray:
        """A unit vector for each text."""
        if missing := sorted(set(texts) - self.known.keys()):
            self._learn(missing)
            path = self.cache / f"{len(self.known)}.npz"
            np.savez(path, texts=missing, vectors=[self.known[text] for text in missing])
        return np.array([self.known[text] for text in texts], np.float32)

    def _learn(self, texts: list[str]) -> None:
        # Texts of one length need no padding.
        by_length = defaultdict(list)
        for text in texts:
            ids = list(self.tokenizer.encode(text).ids)
            by_length[len(ids)].append((text, ids))
        for length, group in by_length.items():
            step = TOKENS_A_BATCH // length
            for start in range(0, len(group), step):
                batch, rows = zip(*group[start : start + step])
                ids = np.array(rows, np.int64)
                feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
                vectors = unit(self.session.run(None, feed)[0].mean(axis=1))
                self.known.update(zip(batch, vectors.astype(np.float16)))


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)
