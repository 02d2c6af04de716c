"""The workflow's settings: the files in `workflow/config`, with the user's `config.yaml` on top."""

from pathlib import Path

import yaml

from experiments.recipes import Settings

ROOT = Path(__file__).parents[2]


def load_config(root: Path = ROOT) -> Settings:
    """The settings of the project in the folder `root`, as Snakemake has them before any `--config`."""
    config: Settings = {}
    for path in [*sorted(root.glob("workflow/config/*.yaml")), root / "config.yaml"]:
        _merge(config, yaml.safe_load(path.read_bytes()))
    return config


def _merge(config: Settings, changes: Settings) -> None:
    """Mappings are copied, so that a later change to one does not reach those that share its YAML anchor."""
    for key, value in changes.items():
        if isinstance(value, dict):
            _merge(config.setdefault(key, {}), value)
        else:
            config[key] = value
