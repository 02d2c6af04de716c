"""The `benchmarks` target: each measured figure beside its target."""

from typing import Any

import pandas as pd

from experiments.benchmarks.equal_quality import speed_up_at_equal_quality
from experiments.figures import duels
from experiments.figures.page import Page
from experiments.figures.targets import verdict
from experiments.phrases import in_symbols, rounded
from experiments.tidy import Runs, machine

_TABULAR = {"mifm": "MiFM", "linear": "the linear model", "fm": "FM", "boosting": "gradient boosting"}
_REQUESTS = "list", "document", "search", "merge"
_STAGES = {
    "reading": "reading",
    "counting": "counting words",
    "fitting": "the fit",
    "measuring": "shares and excerpts",
    "writing": "writing",
    "rest": "imports and the rest",
    "whole": "the whole command",
}
_FIGURES = {
    "seconds": "seconds",
    "speed_up": "times faster than the rival",
    "equal_quality": "times faster at equal quality: the rival's time to our perplexity ÷ ours",
    "equal_quality_at_least": "times faster at equal quality, at least: the rival never reached our perplexity",
    "equal_quality_at_most": "times faster at equal quality, at most: the rival was there when first scored",
    "perplexity": "perplexity",
    "distance": "distance to the true topics",
    "k_error": "error in K",
    "found": "K found",
    "time_ratio": "time for ten times the documents ÷ time",
    "rows_ratio": "time for ten times the rows ÷ time",
    **{f"{key}_error": f"{name}: held-out error" for key, name in _TABULAR.items()},
    **{f"{key}_seconds": f"{name}: seconds" for key, name in _TABULAR.items()},
    **{f"error_to_{key}": f"MiFM's error ÷ that of {name}" for key, name in _TABULAR.items()},
    "accuracy": "MiFM's accuracy",
    "named": "the true interaction has the greatest gain (1: yes)",
    "command_seconds": "`polytopic interactions`: seconds",
    "memory": "peak memory beyond the input ÷ input",
    "perplexity_to_rival": "perplexity ÷ the rival's",
    "perplexity_to_first": "perplexity ÷ the first method's",
    "seconds_to_first": "time ÷ the first method's",
    "planted": "share of the planted topics found",
    "gigabytes": "peak GB in any process",
    "serial_share": "share of the time for which a lone worker waits",
    "matching_share": "CPU time of the matching ÷ that worker's whole time",
    "scheduling_share": "CPU time of Dask's scheduler ÷ that worker's whole time",
    "second_worker": "times faster with two workers than with one",
    "patient_speed_up": "with the most passes: times faster than the rival's longest chain",
    "patient_perplexity": "with the most passes: perplexity ÷ that chain's",
    "many_to_few": "time for many topics ÷ time for few",
    "distinct": "topics left after merging near-duplicates",
    "memory_growth": "peak memory for ten times the documents ÷ peak memory",
    "distance_to_memory": "distance to the true topics ÷ that of a fit in memory to the smaller corpus, at worst",
    "same_bits": "every file is the same with one worker as with two (1: yes)",
    "same_after_kill": "every file is the same as without Dask, though a worker was killed midway (1: yes)",
    "npmi": "NPMI",
    "diversity": "diversity",
    "npmi_over_rival": "NPMI − the rival's",
    "diversity_over_rival": "diversity − the rival's",
    "k_spread": "K's greatest departure from its median over seeds ÷ that median",
    "nearest_pair": "greatest cosine between two topics",
    "coarser": "K at resolution 0.5",
    "finer": "K at resolution 2",
    "exact_k": "share of corpora with the exact K",
    "distance_to_rival": "distance ÷ the rival's, at worst",
    "median_distance_to_rival": "distance ÷ the rival's, median",
    "counting_seconds": "text to counts: seconds",
    "counting_speed_up": "text to counts: times faster than CountVectorizer",
    "few_seconds": "the small file: seconds",
    "first_seconds": "the small file, first run after installing: seconds",
    "few_to_imports": "the small file: time ÷ that of importing Numba, Polars and SciPy",
    "hashing_seconds": "reading the file and hashing its tokens: seconds",
    "limit_seconds": "the limit, which is that plus the fit: seconds",
    **{f"{key}_to_limit": f"{name}: time ÷ the limit" for key, name in _STAGES.items()},
    "cpu_seconds": "the command's CPU seconds",
    "busy_speed_up": "times faster than the rival if every core were always busy (projected)",
    "same_when_shuffled": "every share is the same when the rows are shuffled (1: yes)",
    "kept_with_seed": "share of the documents that keep their main topic with another seed",
    "kept_without_few": "share that keep it when 1% of the documents are left out",
    "help_seconds": "`--help`: seconds",
    "start_seconds": "from starting the workbench to its page: seconds",
    **{f"{kind}_seconds": f"a {kind}: seconds" for kind in _REQUESTS},
    **{f"{kind}_to_command": f"time of a {kind} ÷ the command's" for kind in _REQUESTS},
    "slowest_seconds": "the slowest list, document or search: seconds",
    "list_ratio": "time of a list in ten times the documents ÷ time",
    "nmi_given": "mean NMI with the labels, K given",
    "nmi_found": "mean NMI with the labels, K found",
    "nmi_themes": "mean NMI with the labels, K found and cut into as many themes as classes",
    "nmi_over_embeddings": "mean NMI, K given − that of sentence embeddings",
    "nmi_embedded": "mean NMI with the labels, with embeddings and K given",
    "ami_words": "mean AMI with the labels, from words",
    "words_over_release": "that − the last release's, which was measured once on the same samples",
    "ami_embeddings": "mean AMI with the labels, with embeddings",
    "embeddings_over_release": "AMI with embeddings − the last release's from words",
    "over_bertopic": "AMI with embeddings − that of BERTopic, at the better of its two settings",
    "over_k_means": "AMI with embeddings and K given − that of k-means",
    "between_seeds": "AMI between two seeds, with embeddings",
    "time_to_bertopic": "time after embedding ÷ BERTopic's",
    "whole_time_to_bertopic": "time from the texts ÷ BERTopic's",
    "false_topics": "share of fits to shuffled words that claim topics, with and without embeddings",
    "ami_english_model": "AMI with the labels, all in English, by the English model",
    "ami_one_language": "AMI with the labels, all in English, by the multilingual model",
    "ami_two_languages": "AMI with the labels, in two languages",
    "two_to_one_language": "AMI in two languages ÷ AMI in English, by the same model",
    "ami_with_language": "AMI with the language",
    "words_with_language": "AMI with the language, from words",
    "speed_up_given": "times faster than sentence embeddings, K given",
    "speed_up_found": "times faster than sentence embeddings, K found",
    "k_change": "change in K from the labels",
    "share_change": "greatest change in a share from the labels",
    "false_births": "shuffles with a birth",
    "correlation": "correlation of its topic's yearly share with its word's yearly rate",
    "born_with_word": "its topic is born in the first year in which its word has a tenth of its peak rate (1: yes)",
    "subject_topics": "topics of the planted subject",
    "born_then": "born in the period where it was planted (1: yes)",
    "perplexity_to_pooled": "perplexity ÷ that of the pooled topics",
    "k_to_one_fit": "K's departure from that of one fit ÷ that",
    "update_size": "growth of the model file ÷ growth of the documents",
    "memory_ratio": "peak memory for ten times the periods and counts ÷ peak memory",
    "false_in_report": "share of runs with any clear difference in the report",
    "false_in_effects": "share of runs with any q < 0.05 in `effects`",
    "found_in_report": "share of runs in which the report calls it clear, with each topic planted in turn",
    "found_in_effects": "share of those runs with q < 0.05 for it in `effects`",
    "found_in_small_topics": "that share, for the smallest fifth of the topics",
    "found_in_one_test": "share of all the runs with p < 0.05 for it, as for a topic chosen beforehand",
    "coverage_with_pairs": "share of 95% intervals that cover 0, with the pairs as controls",
    "coverage_with_controls": "the same, with five controls of the units",
    "coverage_with_both": "the same, with the pairs and up to five controls",
    "false_changes": "share of runs with any clear change or birth",
    "correlation_lost": "that of one fit − that",
    "update_to_fit": "time of the update ÷ that of fitting all again",
    "added_differences": "differences with q < 0.05, beyond those without the footer",
    "added_labels": "labels that take a word from the added text",
    "counted": "share of them that get shares",
    "real_texts_lost": "real texts that lose their shares",
    "boilerplate_topics": "topics with two words of web pages' furniture among their first ten",
    "nmi_gain": "NMI with the labels − that with `keep_boilerplate`",
    "perplexity_ratio": "held-out perplexity ÷ that with `keep_boilerplate`",
    "coverage": "share of runs whose 95% interval covers the true difference",
    "effect_found": "mean estimate ÷ the true difference",
    "came_back": "correlation with the true topics after a merge and a split, at worst",
    "stability_auc": "AUC of stability for the true topics, among twice too many",
    "effect": "the treatment's effect on the topic of crime, welfare and jobs",
    "effect_low": "the low end of its 95% interval",
    "named_accuracy": "accuracy of the named topics",
    "over_counting": "that − the accuracy of counting the keywords",
    "over_unguided": "that − the accuracy of the best matching of unguided topics",
    "effects_time": "time of effects ÷ the fit's",
    "merge_time": "time of a merge ÷ the fit's",
    "split_time": "time of a split ÷ the fit's",
    "validated_coverage": "share of 95% intervals that cover the share of documents with the label",
    "useless_coverage": "the same, for a useless model",
    "group_coverage": "the same, within groups, for the fitted model",
    "worst_coverage": "coverage of the worst topic",
    "worst_useless_coverage": "coverage of the useless model's worst topic",
    "useless_width": "the useless model: width of the intervals ÷ the sample's own",
    "good_topics": "good, common topics",
    "good_width": "their intervals' width ÷ the sample's own, mean",
    "worst_good_width": "the same, at worst",
    "rare_good_width": "the same for good but rare topics, mean",
    "gigaflops": "one core's arithmetic limit: GFLOP/s of BLAS",
    "memory_rate": "one core's main-memory limit: GB/s",
    "em_arithmetic": "EM kernel: share of the arithmetic limit",
    "em_rate": "EM kernel: GB/s of its tables",
    "em_cache": "EM kernel: that ÷ GB/s of adding such tables in order",
    "gram_arithmetic": "Lanczos kernel: share of the arithmetic limit",
    "gram_rate": "Lanczos kernel: GB/s of its tables",
    "gram_cache": "Lanczos kernel: that ÷ GB/s of adding such tables in order",
}


def draw(page: Page, runs: Runs, *, targets: dict[str, Any], corpora: dict[str, str]) -> None:
    tables = []
    blocks: list[str | pd.DataFrame] = []
    for run_name, run in runs.records.items():
        name = run_name.removeprefix("benchmark-")
        settings, all_figures = runs.settings(run_name), dict(run["figures"])
        data = _data(page, settings, run.get("data") or corpora.get(name))
        if "sampler" in settings:
            (ours,) = settings["methods"]
            all_figures[ours] = speed_up_at_equal_quality(run["rows"]) | all_figures[ours]
        table = pd.DataFrame(
            {"benchmark": name, "method": _label(page, method), "figure": _FIGURES[figure], "measured": value}
            | verdict(value, targets.get(name, {}).get(method, {}).get(figure, {}))
            for method, figures in all_figures.items()
            for figure, value in figures.items()
        )
        tables.append(table.assign(run=run_name, data=data, machine=machine(run), scale=page.scale))
        shown = table.drop(columns="benchmark").assign(measured=list(map(_beside, table.measured, table.target)))
        blocks += [f"## benchmark_{name}\n\n{data} Machine: {machine(run)}.", shown]
    page.csv("benchmarks", pd.concat(tables))
    method = (
        "Each benchmark runs alone, with its rival in the same job. A time is the median of up to nine fits after a "
        "warm-up, and leaves out the rival's loading of its documents. A long fit is timed once, as are those of "
        "`mifm`. Each figure is the worst over the seeds. "
        "The rival's time to our perplexity is that of its faster chain, interpolated between the sweeps at which it "
        "was scored."
    )
    page.markdown("benchmarks", "Benchmarks", method, *blocks)
    duelled = {
        label: runs[f"benchmark-{name}"] for name, label in corpora.items() if "top_words" in runs[f"benchmark-{name}"]
    }
    duels.draw(page, duelled)


def _beside(value: float, target: str) -> str:
    """Rounded, unless that would hide on which side of its target it lies."""
    return f"{value:g}" if target.endswith(f" {rounded(value)}") else rounded(value)


def _label(page: Page, key: str) -> str:
    """A benchmark gives its figures by method, or else by the name of one of its parts."""
    return page.label(key) if key in page.methods else key


def _data(page: Page, settings: dict[str, Any], corpus: str | None) -> str:
    simulated = "simulation" in settings and f"Simulated LDA: {in_symbols(settings['simulation'])}"
    data = " ".join(f"{part}." for part in (corpus, simulated) if part)
    if rival := settings.get("rival"):
        told = settings["methods"][rival]["variants"][0]
        budget = f", {told['sweeps']} sweeps" if "sweeps" in told else ""
        size = f"K = {told['n_topics']}" if "n_topics" in told else "the same K"
        data += f" Rival: {page.label(rival)}{budget} at {size}; {len(settings['seeds'])} seed(s)."
    if sampler := settings.get("sampler"):
        data += (
            f" Rival: {page.label('gibbs')}, {sampler['judged_at']} sweeps at the same K, with α learnt and "
            f"η = {', or if better, '.join(map(str, sampler['etas']))}. Its longest chain has "
            f"{sampler['sweeps'][-1]:,} sweeps; {len(settings['seeds'])} seed(s)."
        )
    return data
