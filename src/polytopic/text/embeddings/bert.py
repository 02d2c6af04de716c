"""BERT (Devlin et al. 2019) as an ONNX graph, for the many sentence models that are published only as weights."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_FUSED = "com.microsoft"  # ONNX Runtime's own operators, each of which is a whole part of a layer.


def is_bert(folder: Path) -> bool:
    """Whether a model's settings are those of the network that `bert_graph` builds."""
    config = json.loads((folder / "config.json").read_bytes())
    kind = config.get("model_type"), config.get("hidden_act"), config.get("position_embedding_type", "absolute")
    return kind == ("bert", "gelu", "absolute")


def bert_graph(weights_file: Path) -> bytes:
    """From `input_ids` and `attention_mask` to a vector for each token."""
    config = json.loads(weights_file.with_name("config.json").read_bytes())
    weights = {name.removeprefix("bert."): value for name, value in load_file(weights_file).items()}
    nodes: list[Any] = []
    constants: list[Any] = []

    def constant(value: np.ndarray) -> str:
        constants.append(numpy_helper.from_array(value.astype(np.float32, copy=False), f"weight_{len(constants)}"))
        return constants[-1].name

    def node(kind: str, *inputs: str, domain: str = _FUSED, **attributes: Any) -> str:
        nodes.append(helper.make_node(kind, inputs, [f"value_{len(nodes)}"], domain=domain, **attributes))
        return nodes[-1].output[0]

    def named(*names: str) -> list[str]:
        return [constant(weights.pop(name)) for name in names]

    def dense(part: str, value: str) -> str:
        return node("MatMul", value, constant(weights.pop(f"{part}.dense.weight").T), domain="")

    def added(part: str, value: str, residual: str) -> str:
        terms = named(f"{part}.LayerNorm.weight", f"{part}.LayerNorm.bias", f"{part}.dense.bias")
        return node("SkipLayerNormalization", dense(part, value), residual, *terms, epsilon=config["layer_norm_eps"])

    words, positions, segments = (f"embeddings.{kind}_embeddings.weight" for kind in ("word", "position", "token_type"))
    weights[positions] = weights[positions] + weights[segments][0]  # Every text is a first segment.
    tables = *named(words, positions), "", *named("embeddings.LayerNorm.weight", "embeddings.LayerNorm.bias")
    hidden = node("EmbedLayerNormalization", "input_ids", "", *tables, epsilon=config["layer_norm_eps"])
    nodes[-1].output.append("unused")  # That operator must have a second output.
    for layer in map("encoder.layer.{}".format, range(config["num_hidden_layers"])):
        parts = [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")]
        joined = [constant(np.hstack([weights[f"{part}.{kind}"].T for part in parts])) for kind in ("weight", "bias")]
        attended = node("Attention", hidden, *joined, "attention_mask", num_heads=config["num_attention_heads"])
        hidden = added(f"{layer}.attention.output", attended, hidden)
        inner = node("BiasGelu", dense(f"{layer}.intermediate", hidden), *named(f"{layer}.intermediate.dense.bias"))
        hidden = added(f"{layer}.output", inner, hidden)

    given = [helper.make_tensor_value_info(name, TensorProto.INT32, "nt") for name in ("input_ids", "attention_mask")]
    result = helper.make_tensor_value_info(hidden, TensorProto.FLOAT, None)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    graph = helper.make_graph(nodes, "bert", given, [result], constants)
    return helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString()
