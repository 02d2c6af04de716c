"""The methods that the claims compare, which a config may have left out."""

from collections.abc import Collection

from experiments.tidy import SWEEPS


def require_methods(runs: Collection[str]) -> None:
    """Refuse, naming them, if the names in `runs` lack methods that a claim compares."""
    pair = ["cosac", "gibbs"]
    needs = dict.fromkeys([*SWEEPS, "time_and_error"], pair) | {
        "corpus_size": [*pair, "csc_recover_kl", "recover_kl"],
        "news": [*pair, "csc_recover_kl", "hdp"],
        "streaming_subset": ["sdm", "dtm", "frequencies"],
        "streaming_groups": ["sdm", "dm", "sddm"],
        "alpha": ["gdm", "generalized_gdm", "generalized_gdm_free"],
        "genetics": ["mifm_1", "fm", "forest"],
    }
    present = {"-".join(name.split("-")[:2]) for name in runs}
    missing = [f"{key} in {study}" for study, keys in needs.items() for key in keys if f"{study}-{key}" not in present]
    if missing:
        raise ValueError(
            f"The claims compare methods that the config leaves out: {', '.join(missing)}. "
            "Add them and run again; the finished runs are kept."
        )
