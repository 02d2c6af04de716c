# From a file's wildcards to its inputs and its slice of the config: one function for each rule of steps.smk.

NEWS_CORPUS = config["news"] or SCALE["news"]["corpus"]

# The studies that go corpus → fit → score, with a run for each method and seed.
SCORED = {
    **SCALE["simulations"],
    "news": SCALE["news"] | {"corpus": NEWS_CORPUS},
    **{f"streaming_{name}": study for name, study in SCALE["streaming"]["tables"].items()},
}

# The tables that compare times, each with its studies.
TIMED_TABLES = {"run_time": ["corpus_size", "time_and_error"]} | {
    name: [name] for name, study in SCORED.items() if "corpus" in study
}

# The first word of each other study's name. Only a time that is held to a target is worth leaving cores idle for.
PARTS = "geometry streaming generalized alpha genetics planted retail multilevel graph_filters causes".split()
TIMED_PARTS = one_of(["benchmark", "talk_scale", *(part for part in PARTS if "targets" in SCALE.get(part, {}))])
UNTIMED_PARTS = one_of(part for part in PARTS if "targets" not in SCALE.get(part, {}))


def corpus_recipe(corpus):
    """A key of `corpora`, or SWEEP-seedN for the simulated corpora of a sweep."""
    if corpus in config["corpora"] or "-seed" not in corpus:
        return recipes.real_corpus(config, corpus)
    name, seed = corpus.split("-seed")
    sweep = SCALE["simulations"][name]
    ((varied, values),) = sweep["vary"].items()
    fixed = without(config["simulation"] | sweep.get("fixed", {}), "revision")
    settings = {
        "reader": "datasets.simulated:lda",
        "points": [fixed | {varied: value, "seed": int(seed)} for value in values],
    }
    return recipes.recipe("corpus", f"build/corpora/{corpus}.npz", settings, recipes.revisions(config, "simulation"))


def corpus_of(study, seed):
    return corpus_recipe(SCORED[study].get("corpus", f"{study}-seed{seed}"))


def data_of(study):
    return SCORED[study].get("corpus", "simulated")


def seeds_of(study, method=None):
    seeds = SCORED[study].get("seeds", SCALE["seeds"])
    return seeds[:1] if method in SCORED[study].get("one_seed", []) else seeds


def method_in(study, method):
    return recipes.method_settings(config, method, SCORED[study].get("variants", {}).get(method, [{}]))


def fit_recipe(study, method, data, seed):
    path = f"build/fits/{study}-{method}-{data}-seed{seed}.npz"
    settings = {"method": method_in(study, method), "seed": int(seed)}
    return recipes.recipe("fit", path, settings, recipes.revisions(config, method), [corpus_of(study, seed)])


def score_recipe(study, method, data, seed):
    path = f"{RUNS}/{study}-{method}-{data}-seed{seed}.json"
    settings = {"study": study, "method": method, "seed": int(seed)}
    settings |= {"over_time": study.startswith("streaming_"), "seed_words": SCORED[study].get("follow", [])}
    sources = [corpus_of(study, seed), fit_recipe(study, method, data, seed)]
    return recipes.recipe("score", path, settings, recipes.revisions(config, "scoring"), sources)


def score_recipes(study, methods=None):
    return [
        score_recipe(study, method, data_of(study), seed)
        for seed in seeds_of(study)
        for method in methods or SCORED[study]["methods"]
        if seed in seeds_of(study, method)
    ]


def times_recipe(table, data):
    studies = {study: {key: method_in(study, key) for key in SCORED[study]["methods"]} for study in TIMED_TABLES[table]}
    seed = seeds_of(TIMED_TABLES[table][0])[0]
    revisions = recipes.revisions(config, *(key for methods in studies.values() for key in methods))
    corpora = [corpus_of(study, seed) for study in studies]
    return recipes.recipe(
        "times", f"{RUNS}/times-{table}-{data}.json", {"studies": studies, "seed": seed}, revisions, corpora
    )


def template_recipe(corpus):
    """The studies of `talk_scale` that share a corpus share the first one's template."""
    study = next(study for study in SCALE["talk_scale"].values() if study["corpus"] == corpus)
    used, sources = recipes.revisions(config, "gibbs"), [corpus_recipe(corpus)]
    return recipes.recipe("template", f"build/templates/{corpus}.npz", study["template"], used, sources)


def study_design(part, name):
    """The module that measures a study, and the study's settings as the config has them."""
    interactions = SCALE["interactions"]
    match part:
        case "geometry" | "multilevel" | "graph_filters":
            return f"{part}.{name}", SCALE[part][name]
        case "streaming":
            return f"streaming.{name}", SCALE["streaming"]["studies"][name]
        case "generalized":
            return f"generalized.{name}", SCALE["generalized_gdm"][name]
        case "alpha":
            sweep = SCALE["generalized_gdm"]["sweep"]
            return "generalized.sweep", sweep | {"seeds": sweep["seeds"][name], "method": name}
        case "genetics":
            return "interactions.genetics", without(interactions["genetics"], "methods") | {"method": name}
        case "planted":
            planted = without(interactions["planted"], "kinds")
            return "interactions.planted", planted | {"table": planted["table"] | {"kind": name}}
        case "retail":
            return "interactions.retail", without(interactions["retail"], "favorita")
        case "causes" | "talk_scale":
            return SCALE[part][name]["measure"], without(SCALE[part][name], "measure")
        case "benchmark":
            return f"benchmarks.{SCALE['benchmarks'][name]['measure']}", without(SCALE["benchmarks"][name], "measure")


def study_recipe(part, name):
    """A study is one job that fits and measures for itself. Data and methods that its settings name are filled in."""
    measured_by, design = study_design(part, name)
    settings, sources = without(design, "corpus", "download", "downloads", "sweep", "sweeps", "template"), []
    used = [measured_by] if measured_by in config["studies"] else []
    if "corpus" in design:
        sources.append(corpus_recipe(design["corpus"]))
    if "template" in design:
        sources.append(template_recipe(design["corpus"]))
    sources += [recipes.download(config, key) for key in design.get("downloads", [design.get("download")]) if key]
    if (part, name) == ("retail", "favorita"):
        sources += favorita_files()
    if measured_by == "benchmarks.interactions":
        sources += [study_recipe("genetics", key) for key in design["methods"]]
        # Without Favorita's folder a stored run can be redrawn, but a new one must use simulated sales.
        if retail_data() == "favorita" and (favorita_folder() or "timed_study" not in FORCED):
            sources += favorita_files()
    for sweep in design.get("sweeps", []):
        sources += score_recipes(sweep, [design["method"], design["against"]])
    if "sweep" in design:
        sources += [corpus_of(design["sweep"], seed) for seed in seeds_of(design["sweep"])]
        settings["method"] = method_in(design["sweep"], design["method"])
    if part in ("causes", "talk_scale") and "methods" in design:
        settings["methods"] = {key: recipes.method_settings(config, key, own) for key, own in design["methods"].items()}
        used += design["methods"]
    if part in ("alpha", "genetics"):
        settings["method"] = recipes.method_settings(config, name, [{}])
        used.append(name)
    if part == "benchmark" and "methods" in design:
        settings["methods"] = {
            key: recipes.method_settings(config, key, [own]) for key, own in design["methods"].items()
        }
        used += design["methods"]
    if part == "benchmark" and "simulation" in design:
        settings["simulation"] = without(config["simulation"] | design["simulation"], "revision")
        used.append("simulation")
    return recipes.recipe("study", f"{RUNS}/{part}-{name}.json", settings, recipes.revisions(config, *used), sources)


def favorita_folder():
    named, names = config["favorita"], config["favorita_files"]
    folder = Path(named or Path(MIRROR, "favorita")).expanduser() if named or MIRROR else None
    if folder and all((folder / name).is_file() for name in names):
        return folder
    if named:
        raise ValueError(f"favorita={named} must be a folder that holds {' and '.join(names)}.")


def favorita_files():
    """Named by their contents; without the folder, by those behind the committed run."""
    folder = favorita_folder()
    for name, sha256 in config["favorita_files"].items():
        sha256 = hashlib.sha256((folder / name).read_bytes()).hexdigest() if folder else sha256
        yield recipes.Recipe(f"build/favorita/{recipes.digest(sha256)}/{name}", [], {})


def retail_data():
    """Favorita if its folder is supplied, or if its run is stored and stays so; otherwise simulated sales."""
    if not (SCALE["interactions"]["retail"]["favorita"] or config["favorita"]):
        return "simulated"
    run = study_recipe("retail", "favorita").path
    is_kept = Path(run).exists() and not (FLAGS.forceall or FORCED & {run, "study", "download"})
    return "favorita" if is_kept or favorita_folder() else "simulated"


def scored_runs(*studies):
    return [run.path for study in studies for run in score_recipes(study)]


def study_runs(part, names):
    return [study_recipe(part, name).path for name in names]


def times_run(table):
    return times_recipe(table, data_of(TIMED_TABLES[table][0])).path


def if_stored(*paths):
    return [path for path in paths if Path(path).exists()]
