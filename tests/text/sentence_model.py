"""A tiny BERT with random weights, which knows the words of the fixture `write`."""

import json

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

WORDS = [
    "[UNK]",
    "[CLS]",
    "[SEP]",
    *(stem + letter for stem in ("farm", "ship", "bank") for letter in "abcdefghijklmnop"),
]


def write_model(folder, seed=0):
    rng, layer = np.random.default_rng(seed), "encoder.layer.0"
    shapes = {f"{layer}.attention.self.{part}": (16, 16) for part in ("query", "key", "value")}
    shapes |= {
        f"{layer}.attention.output.dense": (16, 16),
        f"{layer}.intermediate.dense": (24, 16),
        f"{layer}.output.dense": (16, 24),
    }
    shapes |= {f"{part}.LayerNorm": (16,) for part in ("embeddings", f"{layer}.attention.output", f"{layer}.output")}
    weights = {f"{name}.weight": rng.normal(len(shape) == 1, 0.2, shape) for name, shape in shapes.items()}
    weights |= {f"{name}.bias": rng.normal(0, 0.2, shape[0]) for name, shape in shapes.items()}
    for kind, size in {"word": len(WORDS), "position": 12, "token_type": 2}.items():
        weights[f"embeddings.{kind}_embeddings.weight"] = rng.normal(0, 0.2, (size, 16))
    weights["embeddings.word_embeddings.weight"][3:, :3] += 2 * np.repeat(np.eye(3), 16, axis=0)
    folder.mkdir()
    save_file({name: value.astype(np.float32) for name, value in weights.items()}, folder / "model.safetensors")
    config = {
        "model_type": "bert",
        "hidden_act": "gelu",
        "layer_norm_eps": 1e-12,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
    }
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "sentence_bert_config.json").write_text('{"max_seq_length": 12}')
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing([{"ids": [1]}, {"seq": "A"}, {"ids": [2]}])
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder
