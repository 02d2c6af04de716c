"""Turn the config into jobs. The workflow imports this module, so it imports nothing slow.

A job's file name carries a hash of its settings, of the code it runs and of its inputs' names. A file that
exists is therefore current, whatever its time stamp and with or without Snakemake's metadata.
"""

import hashlib
import json
import os
from collections.abc import Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from polytopic.experiments.codehash import code_hash, digest

PACKAGE = "polytopic.experiments"
MIRROR_VARIABLE = "POLYTOPIC_DATA_MIRROR"
CORPUS_LOCK = Path(__file__).with_name("corpora.lock.json")  # `relock` writes it, and says why.
EVERYTHING = "*"  # Among the forced paths and steps.

_STYLE = ("label", "told_k", "colour", "marker")

Settings = dict[str, Any]


@dataclass(frozen=True)
class Job:
    """One call `function(inputs, output, **settings)`, made by the rule named `step`."""

    step: str
    function: str
    output: str
    inputs: list[str]
    settings: Settings
    record: Settings = field(default_factory=dict)

    def to_json(self) -> str:
        return json.dumps(vars(self))


class Plan:
    """The jobs of one scale. Each method adds the jobs that it needs, and returns the files they make."""

    def __init__(self, config: Settings, lock: Settings | None = None) -> None:
        lock = json.loads(CORPUS_LOCK.read_bytes()) if lock is None else lock
        self._kept_names = {entry["recipe"]: entry["name"] for entry in lock.values()}
        self.config = config
        self.scale = config["scales"][config["scale"]]
        self.results = f"results/{config['scale']}"
        self.jobs: dict[str, Job] = {}
        self.notices: list[str] = []

    def simulations(self) -> list[str]:
        """The scored runs of every sweep."""
        return [run for name, sweep in self.scale["simulations"].items() for run in self._sweep(name, sweep["methods"])]

    @property
    def news_corpus(self) -> str:
        return self.config["news"] or self.scale["news"]["corpus"]

    def news(self) -> list[str]:
        """The scored runs of the news table."""
        study, corpus = self.scale["news"], self.real_corpus(self.news_corpus)
        return [
            self._scored_fit(f"news_{self.news_corpus}", corpus, method, study, seed)
            for seed in self.scale["seeds"]
            for method in study["methods"]
        ]

    def geometry(self) -> list[str]:
        """The runs behind the pictures and the checks of the propositions."""
        return [
            self._run("study", f"geometry-{name}", f"geometry.{name}:measure", [], settings)
            for name, settings in self.scale["geometry"].items()
        ]

    def streaming(self) -> list[str]:
        """The scored runs of the streaming tables, and those behind its pictures."""
        part, runs = self.scale["streaming"], []
        for name, study in part["tables"].items():
            corpus = self.real_corpus(study["corpus"])
            for seed in study.get("seeds", self.scale["seeds"]):
                runs += [self._scored_stream(f"streaming_{name}", corpus, key, study, seed) for key in study["methods"]]
        for name, settings in part["studies"].items():
            settings = dict(settings)
            inputs = [self.real_corpus(settings.pop("corpus"))] if "corpus" in settings else []
            runs.append(self._run("study", f"streaming-{name}", f"streaming.{name}:measure", inputs, settings))
        return runs

    def generalized_gdm(self) -> list[str]:
        """The triangles, and each method's sweep over α."""
        part = self.scale["generalized_gdm"]
        runs = [self._run("study", "generalized-triangles", "generalized.triangles:measure", [], part["triangles"])]
        for key, seeds in part["sweep"]["seeds"].items():
            runs.append(self._study_of(key, "alpha", "generalized.sweep", [], part["sweep"] | {"seeds": seeds}))
        return runs

    def interactions(self, forced: Set[str] = frozenset()) -> list[str]:
        """The genetics table, the planted interactions and, last, the retail figure."""
        genetics, planted = (dict(self.scale["interactions"][name]) for name in ("genetics", "planted"))
        files, methods = self._downloads(genetics), genetics.pop("methods")
        runs = [self._study_of(key, "genetics", "interactions.genetics", files, genetics) for key in methods]
        for kind in planted.pop("kinds"):
            settings = planted | {"table": planted["table"] | {"kind": kind}}
            runs.append(self._run("study", f"planted-{kind}", "interactions.planted:measure", [], settings))
        return [*runs, self._retail(forced)]

    def multilevel(self) -> list[str]:
        """The simulation, its time against the number of groups, and the speakers of a real corpus."""
        part = self.scale["multilevel"]
        speakers = dict(part["speakers"])
        corpus, timed = self.real_corpus(speakers.pop("corpus")), _timed_step(part)
        return [
            self._run(timed, "multilevel-simulation", "multilevel.simulation:measure", [], part["simulation"]),
            self._run(timed, "multilevel-growth", "multilevel.growth:measure", [], part["growth"]),
            self._run("study", "multilevel-speakers", "multilevel.speakers:measure", [corpus], speakers),
        ]

    def graph_filters(self) -> list[str]:
        """The planted graph and the digits."""
        part = self.scale["graph_filters"]
        return [
            self._run("study", "graph_filters-planted", "graph_filters.planted:measure", [], part["planted"]),
            self._run(_timed_step(part), "graph_filters-digits", "graph_filters.digits:measure", [], part["digits"]),
        ]

    def benchmark(self, name: str) -> str:
        """One benchmark: ours and its rival, timed in the same process."""
        settings = dict(self.scale["benchmarks"][name])
        inputs = [self.real_corpus(settings.pop("corpus"))] if "corpus" in settings else self._downloads(settings)
        for sweep in settings.pop("sweeps", []):
            inputs += self._sweep(sweep, [settings["method"], settings["against"]])
        if "simulation" in settings:
            settings["simulation"] = self.config["simulation"] | settings["simulation"]
        if "methods" in settings:
            settings["methods"] = {key: self._method(key, [changes]) for key, changes in settings["methods"].items()}
        adapters = [method["adapter"] for method in settings.get("methods", {}).values()]
        function = f"benchmarks.{settings.pop('measure')}:measure"
        return self._run("timed_study", f"benchmark-{name}", function, inputs, settings, adapters)

    def drawing(self, name: str, function: str, runs: list[str], **settings: Any) -> Job:
        """The job that draws from `runs`. Its output is a stamp under `build/`, so a fresh clone redraws."""
        styles = {
            key: {"told_k": False} | {part: method[part] for part in _STYLE if part in method}
            for key, method in self.config["methods"].items()
        }
        page = {"folder": self.results, "scale": self.config["scale"], "methods": styles}
        function = f"{PACKAGE}.{function}"
        settings = {"function": function, "page": page, "settings": settings}
        stamp = f"build/drawn/{self.config['scale']}/{name}"
        record = {"code": code_hash(function, f"{PACKAGE}.figures.page:draw")}
        return Job("draw", f"{PACKAGE}.figures.page:draw", stamp, runs, settings, record)

    def pending(self, forced: Set[str] = frozenset()) -> list[str]:
        """The files to make: those missing, those that `forced` names (by path or step), and all made from these."""
        remade: set[str] = set()
        for path, job in self.jobs.items():  # A job is added after its inputs.
            if {EVERYTHING, path, job.step} & forced or remade.intersection(job.inputs):
                remade.add(path)
        return [path for path in self.jobs if path in remade or not Path(path).exists()]

    def real_corpus(self, name: str) -> str:
        if name not in self.config["corpora"]:
            raise ValueError(f"No corpus is named {name!r}. Choose from {', '.join(self.config['corpora'])}.")
        corpus = self.config["corpora"][name]
        settings = self.config["preparation"] | corpus.get("settings", {})
        files = [self._download(file) for file in corpus.get("files", [])]
        return self._corpus(name, corpus["reader"], [settings], files)

    def _sweep(self, name: str, methods: list[str]) -> list[str]:
        sweep, runs = self.scale["simulations"][name], []
        ((varied, values),) = sweep["vary"].items()
        fixed = self.config["simulation"] | sweep.get("fixed", {})
        for seed in self.scale["seeds"]:
            points = [fixed | {varied: value, "seed": seed} for value in values]
            corpus = self._corpus(f"{name}-seed{seed}", "simulated:lda", points, [])
            skipped = sweep.get("one_seed", []) if seed != self.scale["seeds"][0] else []
            runs += [self._scored_fit(name, corpus, method, sweep, seed) for method in methods if method not in skipped]
        return runs

    def _retail(self, forced: Set[str]) -> str:
        """On Favorita if its folder is supplied or its run is stored and stays so; otherwise on simulated sales."""
        settings, function = dict(self.scale["interactions"]["retail"]), "interactions.retail:measure"
        if settings.pop("favorita") or self.config["favorita"]:
            folder, files = self._favorita_folder(), []
            for name, sha256 in self.config["favorita_files"].items():
                sha256 = hashlib.sha256((folder / name).read_bytes()).hexdigest() if folder else sha256
                files.append(output := f"build/downloads/{digest(sha256)}/{name}")
                self.jobs[output] = Job("download", f"{PACKAGE}.download:copy", output, [], {"folder": str(folder)})
            run = self._run("study", "retail-favorita", function, files, settings)
            if folder or (Path(run).exists() and not {EVERYTHING, run, "study", "download"} & forced):
                return run
        self.notices.append(
            "The Favorita folder is not supplied, so the retail figure uses simulated sales. To use Favorita, "
            f"put {' and '.join(self.config['favorita_files'])} in a folder and give `--config favorita=FOLDER`."
        )
        return self._run("study", "retail-simulated", function, [], settings)

    def _favorita_folder(self) -> Path | None:
        named, names = self.config["favorita"], self.config["favorita_files"]
        folder = Path(named or Path(self._mirror, "favorita")).expanduser() if named or self._mirror else None
        if folder and all((folder / name).is_file() for name in names):
            return folder
        if named:
            raise ValueError(f"favorita={named} must be a folder that holds {' and '.join(names)}.")
        return None

    @property
    def _mirror(self) -> str:
        return self.config["data_mirror"] or os.getenv(MIRROR_VARIABLE, "")

    def _study_of(self, key: str, name: str, module: str, inputs: list[str], settings: Settings) -> str:
        """A study that fits one method itself."""
        method = self._method(key, [{}])
        settings = settings | {"method": method}
        return self._run("study", f"{name}-{key}", f"{module}:measure", inputs, settings, [method["adapter"]])

    def _downloads(self, settings: Settings) -> list[str]:
        """Take the key `download` out of `settings`, and give the file that it names, if any."""
        return [self._download(name)] if (name := settings.pop("download", None)) else []

    def _download(self, name: str) -> str:
        """A download is named by its pin alone: where it comes from changes no result."""
        pin = dict(self.config["downloads"][name])
        origin = {"url": pin.pop("url"), "parts": pin.pop("parts", None), "mirror": self._mirror}
        output = f"build/downloads/{digest(pin)}/{name}"
        self.jobs[output] = Job("download", f"{PACKAGE}.download:fetch", output, [], origin | {"pin": pin})
        return output

    def _corpus(self, name: str, reader: str, points: list[Settings], files: list[str]) -> str:
        reader = f"{PACKAGE}.datasets.{reader}"
        settings = {"reader": reader, "points": points}
        return self._add("corpus", f"build/corpora/{name}.npz", "corpora:build", files, settings, [reader])

    def _method(self, name: str, variants: list[Settings]) -> Settings:
        method = self.config["methods"][name]
        return {
            "adapter": f"{PACKAGE}.methods.{method['adapter']}",
            "told_k": method.get("told_k", False),
            "variants": [method.get("settings", {}) | variant for variant in variants],
        } | ({"dated": True} if method.get("dated") else {})

    def _scored_fit(self, study: str, corpus: str, method: str, design: Settings, seed: int) -> str:
        name = f"{study}-{method}-seed{seed}"
        settings = self._method(method, design.get("variants", {}).get(method, [{}])) | {"seed": seed}
        path = f"build/fits/{name}.npz"
        fits = self._add("fit", path, "fit:store_fits", [corpus], settings, [settings["adapter"]], "fit:fit_sweep")
        labels = {"study": study, "method": method, "seed": seed}
        return self._run("score", name, "score:score_fits", [corpus, fits], labels)

    def _scored_stream(self, study: str, corpus: str, method: str, design: Settings, seed: int) -> str:
        name = f"{study}-{method}-seed{seed}"
        settings: Settings = {
            "method": self._method(method, design.get("variants", {}).get(method, [{}])),
            "seed": seed,
        }
        adapters = [settings["method"]["adapter"]]
        fits = self._add("fit", f"build/fits/{name}.npz", "streaming.fit:store_fits", [corpus], settings, adapters)
        labels = {"study": study, "method": method, "seed": seed, "seed_words": design.get("follow", [])}
        return self._run("score", name, "streaming.score:score_fits", [corpus, fits], labels)

    def _run(self, step: str, name: str, function: str, inputs: list[str], settings: Settings, calls: Any = ()) -> str:
        return self._add(step, f"{self.results}/runs/{name}.json", function, inputs, settings, calls)

    def _add(
        self,
        step: str,
        path: str,
        function: str,
        inputs: list[str],
        settings: Settings,
        calls: Any = (),
        hashed: str | None = None,
    ) -> str:
        """Register a job. `calls` are the functions that it looks up by name; `hashed` is the part of
        `function` that decides the result, where the rest is only book-keeping."""
        code = code_hash(f"{PACKAGE}.{hashed or function}", *calls)
        record = {step: {"code": code, "settings": settings}}
        for upstream in inputs:
            record = self.jobs[upstream].record | record
        key = digest([code, settings, inputs])
        output = Path(path).with_suffix(f".{self._kept_names.get(key, key)}{Path(path).suffix}").as_posix()
        self.jobs[output] = Job(step, f"{PACKAGE}.{function}", output, inputs, settings, record)
        return output


def _timed_step(part: Settings) -> str:
    """Only a time that is held to a target is worth leaving the other cores idle for."""
    return "timed_study" if "targets" in part else "study"
