# The experiments that find why one of the talk's claims fails.

studies:
  causes.cones: {revision: 1, uses: [cosac, scoring]}
  causes.hdp: {revision: 1, uses: [hdp, gsdmm, dtm, scoring, simulation]} # Those three bring the libraries' versions.
  causes.refitted: {revision: 1, uses: [sdm, topic_model, scoring]}
  causes.shards: {revision: 2, uses: [sdm, dm, sddm, scoring]}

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
      refitted: {measure: causes.refitted, corpus: allsides, seed: 1}
      hdp: # From about 10 topics, and from about 200.
        measure: causes.hdp
        corpus: allsides
        every: 60
        test_every: 6
        simulation: {n_documents: 500, n_test: 100, n_words: 1000, n_topics: 15, length: 200, alpha: 0.1, eta: 0.1}
        chains:
          tomotopy: [&chain {initial_k: 10, alpha: 10.0, gamma: 1.0, sweeps: 1000}, {<<: *chain, initial_k: 200}]
          topica: [{alpha: 1.0, gamma: 1.0, sweeps: 2000}, {alpha: 5.0, gamma: 25.0, sweeps: 2000}]
          gensim: [{truncation: 10, sweeps: 30}, {truncation: 200, sweeps: 30}]
        eta: 0.1
        seed: 1
      shards: &shards
        measure: causes.shards
        corpus: un
        cuts: [{join: 1, every: 1}, {join: 3, every: 1}, {join: 7, every: 1}, {join: 20, every: 1}, {join: 7, every: 7}]
        test_every: 6
        variants: [{concentrations: published, max_popularity: 10, crowded_at: 250}, {}] # As in streaming.yaml.
        n_workers: 20

  quick:
    causes: &quick_causes
      corpus_size: *size_cones
      shards: {<<: *shards, corpus: sotu, cuts: [{join: 2, every: 1}, {join: 4, every: 1}]}

  smoke:
    causes: *quick_causes
