"""Runs trials of a model with other weights, for `tamecert compress`. It extends score.py, and speaks as that does.

A module that holds no changed tensor, and that finishes before any is used, is frozen. Its result is kept from the first
run of each row, and a trial takes that in place of running it.
"""

import sys
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))

from score import FOLDER, Refusal, Scorer, serve

EXCHANGE = Path("numbers")


class Seen(Exception):
    """Ends a run once the wanted layer's input is known."""


def likeness(stored, loaded):
    """How many parts of two names agree. PEFT and transformers add and drop some when they load a tensor."""
    return len(set(stored.split(".")) & set(loaded.split("."))), -len(loaded)


def reply_with(tensors):
    with EXCHANGE.open("wb") as file:
        for tensor in tensors:
            file.write(tensor.float().contiguous().numpy().tobytes())


@contextmanager
def hooked(handles):
    try:
        yield
    finally:
        for handle in handles:
            handle.remove()


def form_of(module):
    """Its units, its groups, and whether its weight is stored transposed; or None if it is no layer that can be fitted."""
    import torch

    if type(module) is torch.nn.Linear:
        return module.out_features, 1, False
    if type(module).__name__ == "Conv1D":
        return module.nf, 1, True
    if type(module) is torch.nn.Conv2d and module.padding_mode == "zeros" and not isinstance(module.padding, str):
        return module.out_channels, module.groups, False
    return None


def vectors_of(module, given, rows):
    """What a layer's units see, as [rows, places, width]."""
    import torch

    if isinstance(module, torch.nn.Conv2d):
        given = torch.nn.functional.unfold(given.float(), module.kernel_size, module.dilation, module.padding, module.stride).mT
    flat = given.reshape(-1, given.shape[-1])
    return flat.reshape(rows if len(flat) % rows == 0 else 1, -1, flat.shape[-1])


class Trials(Scorer):
    def find(self, tensors):
        """Matches the changed tensors with the loaded ones, by their values and then by their names."""
        import torch
        from safetensors import safe_open

        if hasattr(self.model.config, "use_cache"):
            self.model.config.use_cache = False
        loaded = [*self.model.named_parameters(), *self.model.named_buffers()]
        found, self.types = {}, {}
        for index, tensor in enumerate(tensors):
            with safe_open(FOLDER / tensor["file"], "pt") as file:
                stored = file.get_tensor(tensor["name"])
            equal = [(name, own) for name, own in loaded if own.shape == stored.shape and torch.equal(own, stored.to(own.dtype))]
            if equal:
                found[index], self.types[index] = max(equal, key=lambda pair: likeness(tensor["name"], pair[0]))[1], stored.dtype
        claims = Counter(map(id, found.values()))
        self.tensors = {index: own for index, own in found.items() if claims[id(own)] == 1}
        places = {id(own): index for index, own in self.tensors.items()}
        owners = Counter(id(own) for module in self.model.modules() for own in module.parameters(recurse=False))

        def holds(module, recurse):
            return any(id(own) in places for own in (*module.parameters(recurse), *module.buffers(recurse)))

        self.holders = {module for module in self.model.modules() if holds(module, True)}
        self.owners = {module for module in self.holders if holds(module, False)}
        self.candidates = {child for module in self.holders for child in self.callees(module) if child not in self.holders}
        modules = [module for module in self.model.modules() if form_of(module) and id(module.weight) in places and owners[id(module.weight)] == 1]
        self.layers = {places[id(module.weight)]: module for module in modules}
        self.calls, self.held, self.needless, self.order = [], {}, None, {}

        def described(module):
            bias = places.get(id(module.bias))
            offset = module.bias.tolist() if module.bias is not None and bias is None else None
            form = dict(zip(("units", "groups", "isTransposed"), form_of(module)))
            return {"weight": places[id(module.weight)], "bias": bias, "offset": offset, **form}

        return {"matched": list(self.tensors), "layers": [described(module) for module in modules]}

    def callees(self, module):
        """Its children, and for a list or a table of modules, which is never called itself, those in it."""
        import torch

        for child in module.children():
            yield from self.callees(child) if isinstance(child, (torch.nn.ModuleList, torch.nn.ModuleDict)) else [child]

    def scores_of(self, inputs):
        import torch

        with torch.inference_mode():
            outputs = self.model(**inputs)
        if self.output not in outputs:
            raise Refusal(f"the model gives {', '.join(outputs)}, and no {self.output}; a guarantee needs a classifier or regressor")
        return outputs[self.output]

    def capture(self, rows):
        """Runs some of the held rows, and records what each frozen module gave."""
        import torch
        from torch.utils._pytree import tree_flatten

        inputs = {name: torch.cat([self.rows[row][name] for row in rows]) for name in self.rows[rows[0]]}
        inputs = {name: tensor.to(self.model.dtype) if tensor.is_floating_point() else tensor for name, tensor in inputs.items()}
        results, state = {}, {"is_frozen": True, "depth": 0}

        def thaw(module, *_):
            state["is_frozen"] = False
            if module in self.layers.values():
                self.order.setdefault(module)

        def enter(*_):
            state["depth"] += 1

        def record(module, _, output):
            state["depth"] -= 1
            if state["is_frozen"] and state["depth"] == 0:
                leaves, layout = tree_flatten(output)
                results.setdefault(module, []).append(([leaf.clone() if torch.is_tensor(leaf) else leaf for leaf in leaves], layout))

        handles = [module.register_forward_pre_hook(thaw) for module in self.owners]
        handles += [module.register_forward_hook(thaw) for module in self.holders]
        handles += [module.register_forward_pre_hook(enter) for module in self.candidates]
        handles += [module.register_forward_hook(record) for module in self.candidates]
        with hooked(handles):
            scores = self.scores_of(inputs)
        if self.needless is None:
            self.needless = self.needless_in(inputs, results, scores)
        results = self.without(results, self.needless)
        self.calls.append((inputs, results))
        reply_with([scores])
        leaves = [*inputs.values(), *(leaf for calls in results.values() for leaves, _ in calls for leaf in leaves)]
        size = sum(leaf.nbytes for leaf in leaves if torch.is_tensor(leaf) and not leaf.is_meta)
        return {"id": len(self.calls) - 1, "bytes": size + 500 * len(leaves), "shape": list(scores.shape[1:])}

    def without(self, results, keys):
        """Of these results only the shapes are kept."""

        def thinned(module, call, leaves):
            return [leaf.to("meta") if (module, call, place) in keys else leaf for place, leaf in enumerate(leaves)]

        return {module: [(thinned(module, call, leaves), layout) for call, (leaves, layout) in enumerate(calls)] for module, calls in results.items()}

    def needless_in(self, inputs, results, scores):
        """The results that only other frozen modules read: with NaN in their place, the scores are the same."""
        import torch

        def agrees(keys):
            with suppress(Exception):
                return torch.equal(self.replay(inputs, self.without(results, keys)), scores)
            return False

        if not agrees(set()):
            self.candidates = set()
            results.clear()
        keys = set()
        for module, calls in results.items():
            for call, (leaves, _) in enumerate(calls):
                for place, leaf in enumerate(leaves):
                    if torch.is_tensor(leaf) and leaf.is_floating_point() and agrees({*keys, (module, call, place)}):
                        keys.add((module, call, place))
        return keys

    def replay(self, inputs, results):
        import torch
        from torch.utils._pytree import tree_unflatten

        def restored(leaf):
            if not torch.is_tensor(leaf):
                return leaf
            return torch.full(leaf.shape, torch.nan, dtype=leaf.dtype) if leaf.is_meta else leaf.clone()

        def stand_in(forward, calls):
            def call(*given, **named):
                leaves, layout = next(calls, (None, None))
                return forward(*given, **named) if layout is None else tree_unflatten(list(map(restored, leaves)), layout)

            return call

        originals = {module: module.forward for module in results}
        try:
            for module, calls in results.items():
                module.forward = stand_in(module.forward, iter(calls))
            return self.scores_of(inputs)
        finally:
            for module, forward in originals.items():
                module.forward = forward

    def keep(self, ids):
        """Drops the calls since the last of these that only served as checks, and says what a trial has left to run."""
        import torch

        self.held.update({index: self.calls[index] for index in ids})
        self.calls = [None] * len(self.calls)
        tables = {id(module.weight) for module in self.model.modules() if isinstance(module, torch.nn.Embedding)}
        skipped = {id(own) for module in self.held[ids[0]][1] for own in module.parameters()}
        sizes = {id(own): own.numel() for own in self.model.parameters() if id(own) not in tables}
        left = sum(size for key, size in sizes.items() if key not in skipped)
        layers = list(self.layers.values())
        return {"parameters": max(left, 1), "skips": left <= 0.75 * sum(sizes.values()), "order": [layers.index(module) for module in self.order]}

    def assign(self, tensors):
        import torch

        with EXCHANGE.open("rb") as file:
            for index in tensors:
                own, stored = self.tensors[index], self.types[index]
                values = torch.frombuffer(bytearray(file.read(own.numel() * stored.itemsize)), dtype=stored)
                own.data.copy_(values.reshape(own.shape))
        return {}

    def score(self, ids):
        reply_with(self.replay(*self.held[index]) for index in ids)
        return {}

    def observe(self, ids, weight, per_row):
        """As `sampledPlaces` in src/compress/chunks.ts."""
        import torch

        def stop(_, given):
            raise Seen(given[0])

        module, samples, places, row = self.layers[weight], [], 0, 0
        with hooked([module.register_forward_pre_hook(stop)]):
            for index in ids:
                inputs, results = self.held[index]
                rows = len(next(iter(inputs.values())))
                try:
                    self.replay(inputs, results)
                except Seen as seen:
                    vectors = vectors_of(module, seen.args[0], rows)
                    items, length, _ = vectors.shape
                    count, item = min(per_row, length), torch.arange(items)[:, None]
                    chosen = ((row + item) * 7919 + torch.arange(count) * length // count) % length if count else 0 * item + length - 1
                    samples.append(vectors[item, chosen])
                    places += items * length
                row += rows
        reply_with(samples)
        return {"places": places}


serve(Trials)
