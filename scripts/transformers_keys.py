"""Writes src/networks/transformers-keys.json: every name that transformers' source could read from a config.

    pip install torch transformers && python scripts/transformers_keys.py

A key of config.json becomes an attribute of the config object, so a key whose name is in none of these lists can't
change what transformers computes. The lists err on the side of too many.
"""
import ast
import dataclasses
import inspect
import json
import re
from pathlib import Path

import transformers

NETWORKS = Path(__file__).parent.parent / "src/networks"
LIBRARY = Path(transformers.__file__).parent
SHARED = "modeling_*.py *_utils.py *_loading.py *_mapping.py utils/*.py integrations/**/*.py quantizers/*.py distributed/*.py"
PARTS = ["deit", "timm_backbone", "trocr"]
NOT_LOADING = re.compile(r"trainer|testing|tokenization|processing|extraction|integration_utils|docstring|quantization_config")
CONFIG = re.compile(r"(^|\.)((text|model|sub|decoder|encoder)_?)?config$|get_text_config\(.*\)$")


def names_read(file):
    is_config_class = file.name.startswith("configuration_") or file.name == "modeling_rope_utils.py"

    def is_config(node):
        text = ast.unparse(node)
        return CONFIG.search(text) or text == "config_dict" or (is_config_class and text in ("self", "kwargs"))

    for node in ast.walk(ast.parse(file.read_text())):
        match node:
            case ast.Attribute(owner, name) | ast.Subscript(owner, ast.Constant(str(name))):
                pass
            case ast.Call(ast.Name("getattr" | "hasattr"), [owner, ast.Constant(str(name)), *_]):
                pass
            case ast.Call(ast.Attribute(owner, "get" | "pop"), [ast.Constant(str(name)), *_]):
                pass
            case ast.Compare(ast.Constant(str(name)), [ast.In() | ast.NotIn()], [owner]):
                pass
            case _:
                continue
        if name.isidentifier() and is_config(owner):
            yield name


def read_in(files):
    return {name for file in files for name in names_read(file)}


def class_attributes(kind):
    return set(dir(kind)) - {field.name for field in dataclasses.fields(kind)}


types = re.findall(r'^  \["([\w-]+)", \w+\],', (NETWORKS / "families/index.ts").read_text(), re.M)
kinds = {name: transformers.CONFIG_MAPPING[name] for name in [*types, *PARTS]}
shared = read_in(file for glob in SHARED.split() for file in LIBRARY.glob(glob) if not NOT_LOADING.search(file.name))
attributes = class_attributes(transformers.PreTrainedConfig)
families = {}
for name, kind in kinds.items():
    folder = Path(inspect.getfile(kind)).parent
    own = read_in([*folder.glob("modeling_*.py"), *folder.glob("configuration_*.py")])
    own |= set(dir(kind)) | {field.name for field in dataclasses.fields(kind)} | set(kind.attribute_map)
    families[name] = " ".join(sorted(own - shared - attributes))
lists = {"attributes": " ".join(sorted(attributes)), "shared": " ".join(sorted(shared - attributes)), "families": families}
(NETWORKS / "transformers-keys.json").write_text(json.dumps({"version": transformers.__version__, **lists}, indent=2) + "\n")
