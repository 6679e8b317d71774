"""Writes fixtures.json: what PyTorch, SciPy, scikit-learn and mpmath give for each gate.

Where no library has the layer, its paper's formula is written out with loops.
Usage: python test/import/architecture/make_fixtures.py
"""
import json
import math
from pathlib import Path

import mpmath
import numpy as np
import torch
import torch.nn.functional as F
from scipy.interpolate import BSpline
from scipy.optimize import fsolve
from sklearn.preprocessing import PolynomialFeatures
from sklearn.tree import DecisionTreeClassifier
from torch import nn
from transformers.models.llama.modeling_llama import apply_rotary_pos_emb

torch.set_default_dtype(torch.float64)
torch.set_grad_enabled(False)
torch.manual_seed(1)
cases = []


def rand(*shape):
    return (torch.randn(shape) * 10).round() / 10


def filled(module):
    for parameter in module.parameters():
        parameter.copy_(rand(*parameter.shape))
    return module.eval()


def weights(module, prefix="n"):
    return {f"{prefix}.{name}": value for name, value in module.named_parameters()}


def plain(value):
    value = torch.as_tensor(value, dtype=torch.float64)
    return {"shape": list(value.shape), "data": [float(f"{v:.12g}") for v in value.flatten().tolist()]}


def case(name, nodes, inputs, expected, parameters={}, types={}, **more):
    """A single node is named n, and reads all the inputs."""
    if isinstance(nodes, dict):
        nodes = [{"name": "n", "inputs": list(inputs), **nodes}]
    declared = {key: {"shape": list(value.shape), **types.get(key, {})} for key, value in inputs.items()}
    architecture = {"tamecert": "architecture/1", "inputs": declared, "nodes": nodes, **more}
    feeds = {key: plain(value) for key, value in {**inputs, **parameters}.items()}
    cases.append({"name": name, "architecture": architecture, "feeds": feeds, "expected": plain(expected)})


def gate(name, inputs, expected, parameters={}, types={}, **fields):
    inputs = inputs if isinstance(inputs, dict) else {"x": inputs}
    shown = " ".join(f"{key}={value}" for key, value in fields.items() if not isinstance(value, list))
    case(f"{name} {shown}".strip(), {"gate": name, **fields}, inputs, expected, parameters, types)


U = torch.tensor([-40, -3.5, -1, -0.3, 0, 0.4, 1, 2.7, 30])
SMALL = torch.tensor([-2.5, -0.3, 0, 0.4, 2.7])
BOUNDED = {"x": {"range": [-3, 3]}}


def activations():
    for name, function in {
        "sigmoid": torch.sigmoid, "tanh": torch.tanh, "softplus": lambda u: F.softplus(u, threshold=99),
        "relu": F.relu, "leaky-relu": F.leaky_relu, "hard-tanh": F.hardtanh, "hard-sigmoid": F.hardsigmoid,
        "hard-swish": F.hardswish, "elu": F.elu, "selu": F.selu, "gelu": F.gelu, "silu": F.silu, "mish": F.mish,
        "gelu-tanh": lambda u: F.gelu(u, approximate="tanh"), "softsign": F.softsign, "abs": torch.abs,
        "sign": torch.sign, "erf": torch.erf, "atan": torch.atan, "exp": torch.exp, "identity": lambda u: u,
        "step": lambda u: torch.heaviside(u, torch.tensor(0.0)),
    }.items():
        gate(name, U, function(U))
    for name, function in {"sin": torch.sin, "cos": torch.cos, "floor": torch.floor}.items():
        gate(name, SMALL, function(SMALL), types=BOUNDED)
    for name, function in {"sqrt": torch.sqrt, "log": torch.log}.items():
        gate(name, U[5:], function(U[5:]))
    beta = torch.tensor(1.7)
    gate("dropout", U, F.dropout(U, 0.5, training=False), rate=0.5)
    gate("step", U, U > 0.4, threshold=0.4)
    gate("leaky-relu", U, F.leaky_relu(U, 1.7), {"n.slope": beta}, slope="trainable")
    gate("elu", U, F.elu(U, 1.7), {"n.alpha": beta}, alpha="trainable")
    gate("swish", U, U / (1 + torch.exp(-beta * U)), {"n.beta": beta})
    gate("relu-power", U, F.relu(U) ** 3, exponent=3)
    gate("clip", U, F.relu6(U), low=0, high=6)
    x, y, slopes = rand(2, 4), rand(2, 4), rand(4)
    gate("prelu", x, F.prelu(x, slopes), {"n.weight": slopes}, shape=[4])
    gate("swiglu", x, x[:, :2] * F.silu(x[:, 2:]))
    gate("swiglu", {"x": x, "y": y}, x * y / (1 + torch.exp(-beta * y)), {"n.beta": beta}, beta="trainable")
    gate("softmax", x, x.softmax(0), axis=0)
    gate("log-softmax", x, x.log_softmax(-1))


def arithmetic():
    x, y, z = rand(2, 3), rand(3) + 0.05, rand(3, 2)
    both = {"x": x, "y": y}
    for name, value in {"add": x + y, "subtract": x - y, "multiply": x * y, "divide": x / y, "sum": x + y,
                        "mean": (x + y) / 2, "max": x.maximum(y), "min": x.minimum(y)}.items():
        gate(name, both, value)
    for name, reduce in {"sum": torch.sum, "mean": torch.mean, "max": torch.amax, "min": torch.amin}.items():
        gate(name, x, reduce(x, 0), axis=0)
    gate("mean", x, x.mean(-1, keepdim=True), keep=True)
    gate("matmul", {"x": x, "z": z}, x @ z)
    gate("flatten", x, x.flatten())
    gate("reshape", x, x.reshape(-1, 1, 2), shape=[-1, 1, 2])
    gate("transpose", x, x.T)
    gate("slice", x, x[:, -2:], start=-2)
    gate("concat", {"x": x, "y": x * 2}, torch.cat([x, x * 2]), axis=0)
    nodes = [{"name": "p", "gate": "parameter", "shape": [3]}, {"name": "c", "gate": "constant", "value": [1, -2, 0.5]},
             {"name": "t", "gate": "positions", "length": 2},
             {"gate": "expression", "expression": "-x^2*p + c/2 - t + 2^-1*clip(x, -0.5, 0.5) + abs(x)^(1/2)*pi"}]
    value = -x**2 * y + torch.tensor([1, -2, 0.5]) / 2 - torch.arange(2)[:, None] + x.clamp(-0.5, 0.5) / 2
    case("leaves and an expression", nodes, {"x": x}, value + x.abs().sqrt() * math.pi, {"p": y})


def affine():
    x, y = rand(2, 3), rand(2)
    layer, wide, table = filled(nn.Linear(3, 2)), filled(nn.Linear(8, 2, bias=False)), filled(nn.Embedding(5, 2))
    gate("linear", x, layer(x), weights(layer), units=2)
    gate("lift", x, x[:, [2, 0, 0]], matrix=[[0, 0, 1], [1, 0, 0], [1, 0, 0]])
    gate("readout", {"x": x, "y": y}, wide(torch.cat([x.flatten(), y])), weights(wide), units=2)
    tokens = torch.tensor([4, 0, 4])
    gate("embedding", tokens, table(tokens), weights(table), {"x": {"type": "choice:5"}}, vocabulary=5, units=2)
    gate("power", x, x**3, exponent=3)
    c = rand(4)
    value = np.polynomial.polynomial.polyval(x.numpy(), c.numpy())
    gate("polynomial", x, value, coefficients=c.tolist())
    gate("polynomial", x, value, {"n.coefficients": c}, degree=3)
    gate("monomials", x, PolynomialFeatures(3, include_bias=False).fit_transform(x), degree=3)


def splines():
    def basis(u, intervals, degree, low, high):
        knots = low + (np.arange(intervals + 2 * degree + 1) - degree) * (high - low) / intervals
        pieces = [BSpline.basis_element(knots[k : k + degree + 2], extrapolate=False) for k in range(intervals + degree)]
        return torch.tensor(np.nan_to_num(np.stack([piece(u.numpy()) for piece in pieces], -1)))

    c = rand(8)
    gate("spline", U, basis(U, 5, 3, -1, 1) @ c, {"n.weight": c})
    x, c, base = rand(2, 3), rand(2, 3, 5), rand(2, 3)
    value = torch.einsum("bik,jik->bj", basis(x, 3, 2, -2, 1), c) + F.silu(x) @ base.T
    gate("kan", x, value, {"n.weight": c, "n.base": base}, units=2, intervals=3, degree=2, domain=[-2, 1])


def spatial():
    x = rand(2, 4, 5)
    layer = filled(nn.Conv2d(2, 4, (2, 3), stride=(1, 2), padding=1, dilation=(2, 1), groups=2))
    gate("conv", x, layer(x), weights(layer), channels=4, kernel=[2, 3], stride=[1, 2], padding=1, dilation=[2, 1], groups=2)
    layer = filled(nn.Conv1d(4, 2, 2, padding="same", bias=False))
    gate("conv1d", x[0], layer(x[0]), weights(layer), channels=2, kernel=2, padding="same", bias=False)
    layer = filled(nn.ConvTranspose2d(2, 1, 3, stride=2, padding=1))
    gate("conv-transpose", x, layer(x), weights(layer), channels=1, kernel=3, stride=2, padding=1)
    for name, pool in {"max-pool": F.max_pool2d, "average-pool": F.avg_pool2d}.items():
        gate(name, x, pool(x, 2), kernel=2)
        gate(name, x, pool(x, 3, 2, 1), kernel=3, stride=2, padding=1)
    gate("global-max-pool", x, x.amax((1, 2)))
    gate("global-average-pool", x, x.mean((1, 2)))


def normalisation():
    x = rand(4, 3)
    for name, layer in {"layer-norm": nn.LayerNorm(3), "rms-norm": nn.RMSNorm(3, 1e-5)}.items():
        gate(name, x, filled(layer)(x), weights(layer))
    layer = filled(nn.GroupNorm(2, 4))
    gate("group-norm", x, layer(x[None])[0], weights(layer), groups=2)
    layer = filled(nn.InstanceNorm1d(4, affine=True))
    gate("instance-norm", x, layer(x), weights(layer))
    gate("instance-norm", x, F.batch_norm(x, None, None, training=True), axis=1, affine=False)
    layer, mean, variance = filled(nn.BatchNorm1d(3)), rand(3), rand(3).abs()
    value = F.batch_norm(x, mean, variance, layer.weight, layer.bias)
    gate("batch-norm", x, value, {**weights(layer), "n.mean": mean, "n.variance": variance}, axis=-1)


def attention_weights(layer, prefix="n"):
    parts = zip(("query", "key", "value"), layer.in_proj_weight.chunk(3), layer.in_proj_bias.chunk(3))
    named = {f"{prefix}.{name}.{kind}": v for name, w, b in parts for kind, v in (("weight", w), ("bias", b))}
    return {**named, **weights(layer.out_proj, f"{prefix}.output")}


def llama_rope(u, positions, frequencies):
    angles = (positions[:, None] * frequencies).repeat(1, 2)
    return apply_rotary_pos_emb(u, u, angles.cos(), angles.sin(), unsqueeze_dim=0)[0].reshape(u.shape)


def attention():
    x, context, layer = rand(4, 4), rand(3, 4), filled(nn.MultiheadAttention(4, 2))
    own, distance = attention_weights(layer), torch.arange(4)[:, None] - torch.arange(4)
    masked = lambda hidden: layer(x, x, x, attn_mask=hidden)[0]
    gate("attention", x, masked(None), own, heads=2)
    gate("attention", x, masked((distance < 0) | (distance > 1)), own, heads=2, causal=True, window=2)
    gate("sliding-window-attention", x, masked(distance.abs() > 1), own, heads=2, window=2)
    gate("cross-attention", {"x": x, "y": context}, layer(x, context, context)[0], own, heads=2)
    seen = torch.tensor([True, False, True, True])
    case("attention with a mask", {"gate": "attention", "heads": 2, "mask": "seen", "inputs": ["x"]},
         {"x": x, "seen": seen}, layer(x, x, x, key_padding_mask=~seen)[0], own, {"seen": {"type": "bool"}})

    q, k, v, o = rand(16, 4), rand(8, 4), rand(6, 4), rand(2, 12)
    heads = lambda w, count: (x @ w.T).reshape(4, count, -1).transpose(0, 1)
    turn = lambda u: llama_rope(u, torch.arange(4), torch.tensor([1, 0.01]))
    mixed = F.scaled_dot_product_attention(
        turn(heads(q, 4)), turn(heads(k, 2)), heads(v, 2), is_causal=True, scale=0.3 / 2, enable_gqa=True)
    own = {"n.query.weight": q, "n.key.weight": k, "n.value.weight": v, "n.output.weight": o}
    gate("attention", x, mixed.transpose(0, 1).flatten(1) @ o.T, own,
         heads=4, keyHeads=2, keyUnits=4, valueUnits=3, units=2, scale=0.3, bias=False, causal=True, rope=True)


def sinusoids(length, width):
    wave = lambda t, i: (math.cos if i % 2 else math.sin)(t / 10000 ** (i // 2 * 2 / width))
    return torch.tensor([[wave(t, i) for i in range(width)] for t in range(length)])


def encodings():
    x, table, t, omega, phi = rand(3, 4), rand(3, 4), rand(2), rand(3, 2), rand(3)
    gate("positional-encoding", x, x + sinusoids(3, 4))
    gate("position-embedding", x, x + table, {"n.weight": table})
    value = [f(2 * math.pi * float(w @ t) + float(p)) for w, p in zip(omega, phi) for f in (math.sin, math.cos)]
    gate("fourier", t, value, {}, BOUNDED, frequencies=omega.tolist(), phases=phi.tolist())
    gate("fourier", t, value, {"n.frequencies": omega, "n.phases": phi}, BOUNDED, frequencies=3, phases="trainable", range=[-4, 4])
    gate("rope", x, llama_rope(x, torch.arange(3), torch.tensor([1, 0.1])), base=100)
    turned = torch.view_as_complex(x.reshape(3, 2, 2)) * torch.polar(torch.ones(3, 2), phi[:, None] * t)
    gate("rope", {"x": x, "t": phi}, torch.view_as_real(turned).flatten(1), {"n.frequencies": t}, {"t": {"range": [-3, 3]}},
         interleaved=True, trainable=True, range=[-4, 4])


def gating():
    x, router, stacked = rand(4, 3), filled(nn.Linear(3, 3)), filled(nn.Linear(3, 6))
    gate("maxout", x, F.max_pool1d(stacked(x), 3), weights(stacked), units=2, pieces=3)

    def mixed(results, k, renormalise):
        top, chosen = router(x).softmax(-1).topk(k)
        top = top / top.sum(-1, keepdim=True) if renormalise else top
        return torch.stack([sum(w * results[row, e] for w, e in zip(top[row], chosen[row])) for row in range(len(x))])

    results, own = stacked(x).reshape(4, 3, 2), {**weights(router, "n.router"), **weights(stacked, "n.experts")}
    gate("winner-take-all", x, mixed(results, 1, True), own, units=2, cells=3)
    gate("mixture-of-experts", x, mixed(results, 1, True), own, experts=3, units=2, routing="hard")
    gate("mixture-of-experts", x, mixed(results, 3, False), own, experts=3, units=2, routing="softmax")
    gate("mixture-of-experts", x, mixed(results, 2, False), own, experts=3, units=2, renormalise=False)
    experts = nn.ModuleList(filled(nn.Sequential(nn.Linear(3, 2), nn.Tanh())) for _ in range(3))
    own = {**weights(router, "n.router"), **weights(experts, "n.experts")}
    gate("mixture-of-experts", x, mixed(torch.stack([expert(x) for expert in experts], 1), 2, True), own,
         experts=3, k=2, nodes=[{"gate": "linear", "units": 2}, {"gate": "tanh"}])


def graphs():
    x, neighbours = rand(4, 3), [[1, 2], [0], [0, 1, 2], []]
    a = torch.tensor([[j in row for j in range(4)] for row in neighbours])
    given, types = {"x": x, "a": a}, {"a": {"type": "bool"}}
    own, heard, message = filled(nn.Linear(3, 2, bias=False)), filled(nn.Linear(3, 2)), filled(nn.Linear(6, 3))
    named = {**weights(own, "n.self"), **weights(heard, "n.neighbours")}
    total = lambda send: torch.stack([sum((send(i, j) for j in row), torch.zeros(3)) for i, row in enumerate(neighbours)])
    gate("message-passing", given, own(x) + heard(total(lambda i, j: x[j] / len(neighbours[i]))), named, types, units=2, aggregate="mean")
    gate("message-passing", given, own(x) + heard(total(lambda i, j: message(torch.cat([x[i], x[j]])).relu())),
         {**named, **weights(message, "n.message.0")}, types, units=2, nodes=[{"gate": "linear", "units": 3}, {"gate": "relu"}])

    closed = [sorted({i, *row}) for i, row in enumerate(neighbours)]
    spread = torch.stack([sum(x[j] / math.sqrt(len(row) * len(closed[j])) for j in row) for row in closed])
    gate("graph-conv", given, heard(spread), weights(heard), types, units=2)

    w, target, source, bias = rand(4, 3), rand(2, 2), rand(2, 2), rand(4)

    def attend(i, head):
        h = x @ w[2 * head : 2 * head + 2].T
        scores = torch.stack([torch.cat([target[head], source[head]]) @ torch.cat([h[i], h[j]]) for j in closed[i]])
        return F.leaky_relu(scores, 0.2).softmax(0) @ h[closed[i]]

    value = torch.stack([torch.cat([attend(i, 0), attend(i, 1)]) for i in range(4)]) + bias
    gate("graph-attention", given, value, {"n.weight": w, "n.target": target, "n.source": source, "n.bias": bias}, types, units=2, heads=2)


def recurrent():
    x = rand(3, 2)
    named = lambda layer: {f"n.{ours}.{kind}": getattr(layer, f"{kind}_{theirs}_l0")
                           for ours, theirs in (("input", "ih"), ("state", "hh")) for kind in ("weight", "bias")}
    for name, layer in {"rnn": nn.RNN(2, 3), "lstm": nn.LSTM(2, 3), "gru": nn.GRU(2, 3)}.items():
        gate(name, x, filled(layer)(x)[0], named(layer), units=3)
    layer = filled(nn.RNN(2, 3, nonlinearity="relu"))
    gate("rnn", x, layer(x.flip(0))[0][-1], named(layer), units=3, activation="relu", reverse=True, result="last")


def blocks():
    x, f, g = rand(3), filled(nn.Linear(3, 3)), filled(nn.Linear(3, 3))
    layer = [{"gate": "linear", "units": 3}, {"gate": "tanh"}]
    gate("residual", x, x + f(x).tanh(), weights(f, "n.0"), nodes=layer)
    gate("gated-residual", x, x + f(x).tanh() * g(x).tanh(), {**weights(f, "n.0"), **weights(g, "n.gating.0")}, nodes=layer, gating=layer)
    gate("repeat", x, g(f(x).tanh()).tanh(), {**weights(f, "n.0.0"), **weights(g, "n.1.0")}, times=2, nodes=layer)
    gate("repeat", x, f(f(x).tanh()).tanh(), weights(f, "n.0"), times=2, shared=True, nodes=layer)
    f.weight.mul_(0.25)
    z = fsolve(lambda z: (f(torch.tensor(z)) + x).tanh().numpy() - z, np.zeros(3), xtol=1e-13)
    gate("fixed-point", x, z, weights(f, "n.0"), nodes=[layer[0], {"gate": "add", "inputs": ["0", "x"]}, layer[1]])


def trees():
    points = np.random.default_rng(0).normal(size=(400, 3)).round(2)
    labels = np.random.default_rng(1).integers(3, size=(5, 400))
    fitted = [DecisionTreeClassifier(max_depth=2, min_samples_leaf=50, random_state=0).fit(points, y) for y in labels]
    fitted = [tree for tree in fitted if tree.tree_.node_count == 7]
    splits, leaves = [0, 1, 4], [2, 3, 5, 6]  # scikit-learn numbers a tree's nodes depth first.
    own = lambda some: {"n.features": np.array([t.tree_.feature[splits] for t in some]),
                        "n.thresholds": np.array([t.tree_.threshold[splits] for t in some]),
                        "n.leaves": np.array([t.tree_.value[leaves, 0].argmax(-1) for t in some])}
    for row in points[:3]:
        x, votes = torch.tensor(row), [tree.predict([row])[0] for tree in fitted]
        gate("decision-tree", x, np.bincount(votes[:1], minlength=3), own(fitted[:1]), depth=2, classes=3)
        gate("voting-forest", x, np.bincount(votes, minlength=3), own(fitted), trees=len(fitted), depth=2, classes=3)
        scores = {**own(fitted), "n.leaves": np.array([t.tree_.value[leaves, 0] for t in fitted])}
        gate("additive-forest", x, sum(t.predict_proba([row])[0] for t in fitted), scores, trees=len(fitted), depth=2, units=3)


def losses():
    x, y = rand(3), torch.tensor([0.25, 0, 0.75])
    both = {"x": x, "y": y}
    gate("squared-loss", both, [F.mse_loss(x, y) / 25], scale=5)
    gate("absolute-loss", both, [F.l1_loss(x, y) / 5], scale=5)
    gate("absolute-loss", both, [1], scale=0.01)
    gate("cross-entropy-loss", both, [F.cross_entropy(x, y) / 5], scale=5)
    gate("kl-loss", both, [F.kl_div(x.log_softmax(0), y, reduction="sum") / 5], scale=5)


def own_gates():
    link = lambda name, derivative, initial: {"name": name, "derivative": derivative, "initial": initial}
    for name, function, definition in [
        ("Dawson's integral", lambda u: mpmath.sqrt(mpmath.pi) / 2 * mpmath.exp(-u * u) * mpmath.erfi(u),
         {"chain": [link("f", "1 - 2*x*f", 0)]}),
        ("the Gudermannian", lambda u: 2 * mpmath.atan(mpmath.tanh(u / 2)),
         {"chain": [link("t", "1 - t^2", 0), link("sech", "-t*sech", 1), link("gd", "sech", 0)]}),
        ("a logistic curve in x^3", lambda u: 1.5 / (1 + 2 * mpmath.exp(-u**3 / 2)),
         {"chain": [link("f", "x^2*f*(3/2 - f)", "1/2")]}),
        ("x*atan(x)", lambda u: u * mpmath.atan(u),
         {"chain": [{"name": "w", "reciprocal": "1 + x^2"}, link("a", "w", 0)], "result": "x*a"}),
        ("the normal distribution", mpmath.ncdf,
         {"reals": {"c": ["0.3989422804014326", "0.3989422804014327"]}, "chain": [link("p", "-x*p", "c"), link("f", "p", 0.5)]}),
        ("log-cosh", lambda u: mpmath.log(mpmath.cosh(u)), {"expression": "x + softplus(-2*x) - log(2)"}),
    ]:
        case(name, {"gate": "own"}, {"x": SMALL}, [float(function(mpmath.mpf(u))) for u in SMALL.tolist()], gates={"own": definition})


def transformer():
    """Corollary 4.15, whose block is PyTorch's post-norm encoder layer once the residual map is the identity."""
    tokens, table, head = torch.tensor([2, 0, 3]), filled(nn.Embedding(5, 4)), filled(nn.Linear(4, 2))
    layer = filled(nn.TransformerEncoderLayer(4, 2, 3, dropout=0, activation="gelu"))
    nodes = [
        {"name": "embed", "gate": "embedding", "vocabulary": 5, "units": 4}, {"gate": "positional-encoding"},
        {"name": "mix", "gate": "residual", "nodes": [{"gate": "attention", "heads": 2}]}, {"name": "norm1", "gate": "layer-norm"},
        {"name": "ff", "gate": "residual", "nodes": [{"gate": "linear", "units": 3}, {"gate": "gelu"}, {"gate": "linear", "units": 4}]},
        {"name": "norm2", "gate": "layer-norm"}, {"name": "head", "gate": "linear", "units": 2}]
    named = {"embed": table, "norm1": layer.norm1, "ff.0": layer.linear1, "ff.2": layer.linear2, "norm2": layer.norm2, "head": head}
    own = {key: value for name, module in named.items() for key, value in weights(module, name).items()}
    case("a transformer", nodes, {"x": tokens}, head(layer(table(tokens) + sinusoids(3, 4))),
         {**own, **attention_weights(layer.self_attn, "mix.0")}, {"x": {"type": "choice:5"}})


for family in (activations, arithmetic, affine, splines, spatial, normalisation, attention, encodings, gating, graphs,
               recurrent, blocks, trees, losses, own_gates, transformer):
    family()
lines = ",\n".join(json.dumps(one, separators=(",", ":")) for one in cases)
Path(__file__).with_name("fixtures.json").write_text(f"[\n{lines}\n]\n")
