"""Print the token ids and vector that Python's libraries give each sentence, for the tests of embed/.

Usage: bge_reference.py MODEL TOKENIZER, with a JSON list of sentences on standard input.
"""

import json
import sys

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

MAX_TOKENS = 512


def main(model_path: str, tokenizer_path: str) -> None:
    tokenizer = Tokenizer.from_file(tokenizer_path)
    session = onnxruntime.InferenceSession(model_path)
    results: list[dict[str, object]] = []
    for sentence in json.load(sys.stdin):
        tokens = tokenizer.encode(sentence.lower()).ids
        ids = np.array([[*tokens[:-1][: MAX_TOKENS - 1], tokens[-1]]], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = session.run(None, inputs)[0][0, 0]
        results.append({"ids": ids[0].tolist(), "vector": (vector / np.linalg.norm(vector)).tolist()})
    json.dump(results, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
