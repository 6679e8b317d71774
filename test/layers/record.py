"""Writes pytorch.jsonl beside this file: `python record.py`. Each line holds a call's arguments and PyTorch's result."""
import json
from pathlib import Path

import torch
from torch.nn import functional as F

torch.manual_seed(0)
torch.set_default_dtype(torch.float64)
lines = []


def noise(*shape):
    return (torch.rand(shape) * 4 - 2).round(decimals=2)


def plain(tensor):
    return {"shape": list(tensor.shape), "data": [round(value, 9) for value in tensor.flatten().tolist()]}


def record(name, function, *shapes):
    arguments = [noise(*shape) for shape in shapes]
    line = {"name": name, "arguments": [plain(x) for x in arguments], "result": plain(function(*arguments))}
    lines.append(json.dumps(line, separators=(",", ":")) + "\n")


def recurrent(kind):
    def outputs(x, *weights):
        layer = kind(2, 3, batch_first=True)
        layer.load_state_dict(dict(zip(layer.state_dict(), weights)))
        return layer(x)[0]

    return outputs


IMAGE = (1, 2, 5, 4)
record("grouped convolution", lambda *a: F.conv2d(*a, (2, 1), (1, 2), (1, 2), 2), IMAGE, (4, 1, 3, 2), (4,))
record("convolution of the same size", lambda *a: F.conv1d(*a, padding="same"), (2, 2, 5), (1, 2, 4))
record("transposed convolution", lambda *a: F.conv_transpose2d(*a, 2, 1, (1, 0), 2), (1, 2, 2, 3), (2, 2, 3, 2), (4,))
record("padded max pooling", lambda x: F.max_pool2d(x - 5, 3, 2, 1, ceil_mode=True), IMAGE)
record("dilated max pooling", lambda x: F.max_pool1d(x - 5, 3, 1, 1, 2), (1, 2, 6))
record("average pooling", lambda x: F.avg_pool2d(x, 3, 2, 1, True, False), IMAGE)
record("average pooling that counts padding", lambda x: F.avg_pool2d(x, 3, 2, 1, True, True), IMAGE)
record("unpooling", lambda x: F.max_unpool1d(*F.max_pool1d(x, 3, 1, return_indices=True), 3, 1), (1, 1, 9))
record("reflected padding", lambda x: F.pad(x, (3, 1, 0, 2), "reflect"), (1, 3, 4))
record("wrapped padding", lambda x: F.pad(x, (2, 1), "circular"), (1, 1, 3))
record("padding and cropping", lambda x: F.pad(x, (-1, 2, 1, -1), value=7), (3, 4))
record("folding", lambda x: F.fold(x, (3, 4), 2, padding=(1, 0), stride=(1, 2)), (1, 4, 8))
record("nearest resizing", lambda x: F.interpolate(x, 7), (1, 1, 3))
record("linear resizing", lambda x: F.interpolate(x, 7, mode="linear", align_corners=True), (1, 2, 3))
record("cubic resizing", lambda x: F.interpolate(x, (5, 7), mode="bicubic"), IMAGE)
record("antialiased resizing", lambda x: F.interpolate(x, (2, 4), mode="bilinear", antialias=True), IMAGE)
for mode in ("nearest", "bilinear", "bicubic"):
    for outside in ("zeros", "border", "reflection"):
        record(f"{mode} sampling with {outside}", lambda *a: F.grid_sample(*a, mode, outside, False), (1, 1, 3, 4), (1, 2, 4, 2))
record("affine grid", lambda m: F.affine_grid(m, (1, 1, 2, 3), True), (1, 2, 3))
record("Einstein sum", lambda *a: torch.einsum("...ii,...ij,kj->k...", *a), (2, 3, 3), (1, 3, 2), (4, 2))
record("quantisation", lambda x: torch.fake_quantize_per_tensor_affine(x.float(), 0.5, 3, 0, 5), (24,))
record("Fourier transform", lambda x: torch.view_as_real(torch.fft.rfft(x[..., 0], 6)), (2, 5, 1))
for kind, gates in ((torch.nn.RNN, 1), (torch.nn.GRU, 3), (torch.nn.LSTM, 4)):
    record(kind.__name__, recurrent(kind), (2, 4, 2), (3 * gates, 2), (3 * gates, 3), (3 * gates,), (3 * gates,))

Path(__file__).with_name("pytorch.jsonl").write_text("".join(lines))
