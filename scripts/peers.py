"""Times the programs that `make bench` compares voiced with, on voiced's own model files.

Usage: peers.py faster-whisper MODEL_DIR THREADS, with a JSON list of WAV files on standard input
       peers.py semantic-router MODEL_DIR EXAMPLES, with a JSON list of sentences
"""

import json
import os
import sys
import tempfile
import time
import urllib.request
import wave
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

Weights = dict[str, NDArray[np.float32]]


def whisper_spec(weights: Weights) -> Any:
    """CTranslate2's own converter needs PyTorch, only to read these same tensors."""
    from ctranslate2.specs import WhisperSpec

    def fill(layer: Any, *names: str) -> None:
        matrices = [weights[f"model.{name}.weight"] for name in names]
        biases = [weights.get(f"model.{name}.bias", np.zeros(len(m), np.float32)) for name, m in zip(names, matrices)]
        if hasattr(layer, "gamma"):
            layer.gamma, layer.beta = matrices[0], biases[0]
        else:
            layer.weight, layer.bias = np.concatenate(matrices), np.concatenate(biases)

    layers = sum(name.startswith("model.decoder") and name.endswith("fc1.bias") for name in weights)
    heads = len(weights["model.decoder.layer_norm.bias"]) // 64
    spec = WhisperSpec(layers, heads, layers, heads)
    for side, half in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        half.position_encodings.encodings = weights[f"model.{side}.embed_positions.weight"]
        fill(half.layer_norm, f"{side}.layer_norm")
        for i, layer in enumerate(half.layer):
            at = f"{side}.layers.{i}."
            attentions = [(layer.self_attention, "self_attn", ["q k v", "out"])]
            if side == "decoder":
                attentions.append((layer.attention, "encoder_attn", ["q", "k v", "out"]))
            for attention, name, groups in attentions:
                fill(attention.layer_norm, f"{at}{name}_layer_norm")
                for linear, group in zip(attention.linear, groups):
                    fill(linear, *(f"{at}{name}.{part}_proj" for part in group.split()))
            fill(layer.ffn.layer_norm, at + "final_layer_norm")
            fill(layer.ffn.linear_0, at + "fc1")
            fill(layer.ffn.linear_1, at + "fc2")
    fill(spec.encoder.conv1, "encoder.conv1")
    fill(spec.encoder.conv2, "encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["model.decoder.embed_tokens.weight"]
    return spec


def faster_whisper(model_dir: str, threads: str) -> Callable[[str], str]:
    from faster_whisper import WhisperModel
    from safetensors.numpy import load_file

    def fetch(name: str) -> str:
        hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
        with urllib.request.urlopen(f"{hub}/openai/whisper-base/resolve/main/{name}", timeout=300) as reply:
            return bytes(reply.read()).decode()

    spec = whisper_spec(load_file(Path(model_dir, "model.safetensors")))
    words, settings = fetch("tokenizer.json"), json.loads(fetch("generation_config.json"))
    tokenizer = Tokenizer.from_str(words)
    spec.register_vocabulary([tokenizer.id_to_token(i) for i in range(spec.get_vocabulary_size())])
    spec.config.suppress_ids, spec.config.suppress_ids_begin = settings["suppress_tokens"], settings["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(settings["lang_to_id"].values())
    spec.validate()
    spec.optimize(quantization="int8")
    with tempfile.TemporaryDirectory() as converted:
        spec.save(converted)
        Path(converted, "tokenizer.json").write_text(words, encoding="utf-8")
        model = WhisperModel(converted, device="cpu", compute_type="int8", cpu_threads=int(threads))

    def transcribe(path: str) -> str:
        segments, _ = model.transcribe(read_wav(path), language="zh", beam_size=1, temperature=0, without_timestamps=True)
        return "".join(segment.text for segment in segments)

    return transcribe


def read_wav(path: str) -> NDArray[np.float32]:
    with wave.open(path) as file:
        return (np.frombuffer(file.readframes(file.getnframes()), np.int16) / 32768).astype(np.float32)


def semantic_router(model_dir: str, examples: str) -> Callable[[str], str]:
    import onnxruntime
    import yaml  # type: ignore[import-untyped, unused-ignore]
    from semantic_router import IndexedRouter, Route
    from semantic_router.encoders import DenseEncoder

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(Path(model_dir, "model_quantized.onnx"), options)
    tokenizer = Tokenizer.from_file(str(Path(model_dir, "tokenizer.json")))

    def embed(text: str) -> Any:
        ids = np.array([tokenizer.encode(text.lower()).ids], dtype=np.int64)
        vector = session.run(None, {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)})[0][0, 0]
        return (vector / np.linalg.norm(vector)).tolist()

    class Encoder(DenseEncoder):  # type: ignore[misc]
        def __call__(self, docs: list[str]) -> list[Any]:
            return [embed(doc) for doc in docs]

        async def acall(self, docs: list[str]) -> list[Any]:
            return self(docs)

    labelled = yaml.safe_load(Path(examples).read_text(encoding="utf-8"))["examples"]
    routes = [Route(name=label, utterances=texts) for label, texts in labelled.items()]
    router = IndexedRouter(Encoder(name="bge-small-zh"), routes)
    return lambda text: str(router(text).name)


def main(peer: str, model_dir: str, setting: str) -> None:
    run = {"faster-whisper": faster_whisper, "semantic-router": semantic_router}[peer](model_dir, setting)
    inputs: list[str] = json.load(sys.stdin)
    run(inputs[0])
    outputs: list[str] = []
    millis: list[float] = []
    for item in inputs:
        began = time.perf_counter()
        outputs.append(run(item))
        millis.append((time.perf_counter() - began) * 1000)
    json.dump({"outputs": outputs, "millis": millis}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
