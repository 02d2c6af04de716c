# The experiments that find why one of the talk's claims fails.

studies:
  causes.cones: {revision: 1, uses: [cosac, scoring]}
  causes.news: {revision: 1, uses: [scoring]}
  causes.refitted: {revision: 1, uses: [sdm, topic_model, scoring]}
  causes.shards: {revision: 1, uses: [sdm, dm, sddm, scoring]}
  causes.simulated_shards: {revision: 1, uses: [sdm, dm, sddm, scoring, simulation]}

scales:
  full:
    causes:
      subspace: # The study in geometry.yaml, with more documents.
        measure: geometry.subspace
        n_words: 2000
        n_topics: 15
        eta: 0.1
        lengths: [100, 400, 1000]
        alphas: [1.0]
        sizes: [40000]
        seeds: [1]
      document_length: &cones {measure: causes.cones, sweep: document_length, method: cosac}
      number_of_topics: {<<: *cones, sweep: number_of_topics}
      corpus_size: &size_cones {<<: *cones, sweep: corpus_size}
      news: &news_causes
        measure: causes.news
        corpus: allsides
        every: 1
        test_every: 6
        longest: false
        methods: {cosac: [{}], gibbs: &brief_gibbs [{n_topics: 80, learn_alpha: true, sweeps: 100}]}
        seed: 1
      fewer_articles: {<<: *news_causes, every: 6}
      long_articles: {<<: *news_causes, every: 6, longest: true}
      refitted: &refitted {measure: causes.refitted, corpus: allsides, seed: 1}
      hdp: # The news table's own settings; the talk's number of topics to start from; and more sweeps.
        <<: *news_causes
        every: 20
        methods:
          gibbs: *brief_gibbs
          hdp: [&hdp {initial_k: 100, alpha: 10.0}, {<<: *hdp, initial_k: 221}, {<<: *hdp, sweeps: 300}]
      shards: &shards
        measure: causes.shards
        corpus: un
        cuts: [{join: 1, every: 1}, {join: 3, every: 1}, {join: 7, every: 1}, {join: 20, every: 1}, {join: 7, every: 7}]
        test_every: 6
        variants: &both [{concentrations: published, max_popularity: 10, crowded_at: 250}, {}] # As in streaming.yaml.
        n_workers: 20
      simulated_shards: &simulated_shards
        measure: causes.simulated_shards
        stream: {n_periods: 5, n_groups: 8, gamma0: 15.0, n_words: 2000}
        sizes: [100, 300, 1000, 3000, 10000]
        n_test: 25
        length: 100
        seed: 1
        variants: *both
        n_workers: 20

  quick:
    causes: &quick_causes
      corpus_size: *size_cones
      news: {<<: *news_causes, corpus: sotu_slice, methods: {cosac: [{}], gibbs: [{n_topics: 10, sweeps: 30}]}}
      shards: {<<: *shards, corpus: sotu, cuts: [{join: 2, every: 1}, {join: 4, every: 1}]}
      simulated_shards:
        {<<: *simulated_shards, stream: {n_periods: 2, n_groups: 3, gamma0: 5.0, n_words: 500}, sizes: [100, 400]}

  smoke:
    causes: *quick_causes
