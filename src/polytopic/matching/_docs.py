"""The sections that the docstrings of SDM, DM and SDDM have in common, indented as in a class's docstring."""

PARAMETERS_AND_ATTRIBUTES = """Parameters
    ----------
    local : estimator, optional
        The topic model to fit to each shard. The default is `CoSAC(cone_width=0.7)`, or `RecoverKL` with conic anchors
        for a shard of at least 5,000 documents that average under 40 tokens.
    client : distributed.Client, optional
        A Dask client on which to fit the shards. By default they are fitted on threads, with the same result.
    similarity : float, optional
        A local topic continues a global one if their cosine, after subtracting the mean document, is above roughly
        this value. Otherwise it becomes a new topic. The default is 0.5, or 0.35 with `refine`.
    concentrations : tuple of float or "published", optional
        The talk's (τ₀, τ₁, γ₀), to use instead of `similarity`. "published" selects the author's values, with which a
        new topic can take over the number of an unrelated one.
    max_popularity : int, optional
        An upper limit on the count m in the prior odds. The author uses 10.
    crowded_at : int, optional
        Once there are this many topics, each matching step may add only one. The author uses 250.
    refine : bool, optional
        Whether to refit the matched topics to each period's documents by EM. This reads all of the period's documents
        again, at once. By default it is on if `local` is a `TopicModel`. It cannot draw on periods added without it.
    memory : float, default=0.5
        With `refine`, the weight that a topic's past keeps from one period in which it is used to the next.
    min_documents : int, default=20
        A shard with fewer documents gets no topics of its own. Its documents still affect the mean, and get shares.
    period : {"year", "quarter", "month", "week", "day", "hour", "minute"}, optional
        How to group dates. By default they are grouped by year, and a `pandas.Period` keeps its own frequency.
    random_state : int or RandomState, optional
        The seed of the local fits, unless `local` has its own.
    n_jobs : int, optional
        The number of threads. By default all the available cores are used. It does not change the result.

    Attributes
    ----------
    components_ : ndarray of shape (n_topics, n_words)
        Each global topic's latest word probabilities. A row always stands for the same topic.
    n_components_ : int
        The number of global topics, which never falls.
    periods_ : pandas.Index
        Every period from the first to the last, including those without documents.
    matches_ : DataFrame
        A row for each local topic, with its `period`, `group` and global `topic`, its `share` of the shard, and the
        shard's `n_documents`.
    mean_proportions_ : ndarray of shape (n_topics,)
        Each topic's average share.
    evidence_ : ndarray of shape (n_topics, n_words)
        With `refine`, each topic's word counts so far, discounted by `memory`."""
