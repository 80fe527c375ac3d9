"""The benchmark's peers: a Chronolens model's encoder under Hugging Face's definition, in each of the fast ways to run it.

Usage: peer.py <model folder> <cpu|cuda> <threads>. Each input line is {"peer": name, "batches": [[token ids]]}, with -1 for
padding. It is answered with "done" once the work is, or with "missing" if that peer's packages are not installed.
"""
import copy
import functools
import json
import os
import sys
import tempfile

os.environ.update(ORT_DISABLE_TELEMETRY="1", NNCF_CI="1")
# OpenVINO's telemetry has no switch but a file in the home folder, and does nothing if its package cannot be imported.
sys.modules["openvino_telemetry"] = None
answers, sys.stdout = sys.stdout, sys.stderr

import torch
from safetensors.torch import load_file
from transformers import AutoConfig, AutoModel

folder, device, threads = sys.argv[1], sys.argv[2], int(sys.argv[3])
torch.set_num_threads(threads)
scratch = tempfile.TemporaryDirectory()


def as_modern_bert(weights):
    """Undoes modernBertWeights."""
    for stacked, parts in {"attn.Wqkv": ["attn.query", "attn.key", "attn.value"], "mlp.Wi": ["mlp.input", "mlp.gate"]}.items():
        for name in [name for name in weights if parts[0] in name]:
            weights[name.replace(parts[0], stacked)] = torch.cat([weights[name.replace(parts[0], part)] for part in parts])
    return {
        name.replace("encoder.layer", "layers").replace("encoder.", "").replace("word_embeddings", "tok_embeddings"): tensor
        for name, tensor in weights.items()
    }


class Tagger(torch.nn.Module):
    def __init__(self):
        super().__init__()
        with open(f"{folder}/config.json") as file:
            config = AutoConfig.for_model(**json.load(file)["encoder"])
        weights = load_file(f"{folder}/model.safetensors")
        is_bert = config.model_type == "bert"
        self.encoder = AutoModel.from_config(config, **({"add_pooling_layer": False} if is_bert else {}))
        assert not self.encoder.load_state_dict(weights if is_bert else as_modern_bert(weights), strict=False).missing_keys
        self.head = torch.nn.Linear(config.hidden_size, 7)

    def forward(self, ids):
        return self.head(self.encoder(input_ids=ids.clamp(min=0), attention_mask=ids >= 0).last_hidden_state)


tagger = Tagger().to(device).eval()


def predicting(dtype, _):
    model = copy.deepcopy(tagger).to(dtype)
    return torch.inference_mode()(lambda ids: model(ids).softmax(-1).cpu())


def training(dtype, _):
    model = copy.deepcopy(tagger).train()
    optimiser = torch.optim.AdamW(model.parameters(), lr=1e-5, fused=True)

    def step(ids):
        with torch.autocast(device, dtype, enabled=dtype != torch.float32):
            loss = torch.nn.functional.cross_entropy(model(ids).flatten(0, 1), ids.flatten() % 7)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        loss.item()

    return step


@functools.cache
def exported():
    path, ids = f"{scratch.name}/model.onnx", torch.tensor([[5] * 200, [5] * 199 + [-1]])
    torch.onnx.export(tagger, (ids,), path, input_names=["ids"], dynamic_axes={"ids": {0: "B", 1: "T"}}, dynamo=False)
    return path


def onnxruntime_int8(_):
    import onnxruntime
    from onnxruntime.quantization import quantize_dynamic

    path, options = f"{scratch.name}/int8.onnx", onnxruntime.SessionOptions()
    quantize_dynamic(exported(), path, op_types_to_quantize=["MatMul"], extra_options={"MatMulConstBOnly": True})
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(path, options)
    return lambda ids: session.run(None, {"ids": ids.numpy()})


def openvino(is_int8, batches):
    """It takes bf16 by itself where the processor has it."""
    import openvino

    core = openvino.Core()
    model = core.read_model(exported())
    if is_int8:
        import nncf

        model = nncf.quantize(model, nncf.Dataset([ids.numpy() for ids in batches[:4]]), model_type=nncf.ModelType.TRANSFORMER)
    compiled = core.compile_model(model, "CPU", {"INFERENCE_NUM_THREADS": threads})
    return lambda ids: compiled(ids.numpy())


PEERS = {
    "PyTorch fp32": functools.partial(predicting, torch.float32),
    "PyTorch bf16": functools.partial(predicting, torch.bfloat16),
    "ONNX Runtime int8": onnxruntime_int8,
    "OpenVINO": functools.partial(openvino, False),
    "OpenVINO int8": functools.partial(openvino, True),
    "PyTorch fp32 training": functools.partial(training, torch.float32),
    "PyTorch bf16 training": functools.partial(training, torch.bfloat16),
}
ready = {}

for line in sys.stdin:
    request = json.loads(line)
    name, batches = request["peer"], [torch.tensor(batch, device=device) for batch in request["batches"]]
    try:
        ready[name] = ready.get(name) or PEERS[name](batches)
    except ImportError:
        print("missing", file=answers, flush=True)
        continue
    for ids in batches:
        ready[name](ids)
    print("done", file=answers, flush=True)
