# Sweeps over simulated corpora. Each changes one setting of `simulation`, in data.yaml.

scales:
  full:
    simulations:
      document_length:
        fixed: {n_documents: 30000}
        vary: {length: [25, 50, 100, 200, 300]}
        methods: &compared [topic_model, cosac, csc_recover_kl, gdm, recover_kl, gibbs, online_lda, nmf]
      number_of_topics:
        vary: {n_topics: [5, 10, 20, 30, 40, 50]}
        methods: *compared
      corpus_size:
        vary: {n_documents: [100, 300, 1000, 3000, 10000, 30000]}
        methods: &timed [topic_model, cosac, csc_recover_kl, gdm, recover_kl, gibbs, online_lda, nmf, hdp]
        variants: {cosac: &talks_cones [{min_size: 1}]} # The talk has λ alone, and 100 documents fill no cone of 10.
        one_seed: [hdp] # It is here for its time alone, and takes longer than all the others.
      time_and_error:
        vary: {n_documents: [5000]}
        methods: *timed
        variants:
          gibbs: [{sweeps: 10}, {sweeps: 25}, {sweeps: 50}, {sweeps: 100}, {sweeps: 200}, {sweeps: 400}]
      # Harder than any of the talk's, for the benchmark `topic_model_sweeps`.
      many_topics: {vary: {n_topics: [80]}, methods: [topic_model, gibbs]}
      mixed_documents: {vary: {alpha: [1.0]}, methods: [topic_model, gibbs], variants: {gibbs: [{alpha: 1.0}]}}

  quick:
    simulations:
      document_length:
        fixed: {n_documents: 1000, n_test: 300}
        vary: {length: [50, 100, 300]}
        methods: [topic_model, cosac, csc_recover_kl, gdm, recover_kl, gibbs]
      number_of_topics:
        fixed: {n_documents: 1000, length: 300, n_test: 300}
        vary: {n_topics: [5, 10, 20]}
        methods: [topic_model, cosac, csc_recover_kl, gdm, recover_kl, gibbs]
      corpus_size:
        fixed: {length: 300, n_test: 300}
        vary: {n_documents: [100, 300, 800]}
        methods: [topic_model, cosac, csc_recover_kl, gdm, recover_kl, gibbs, online_lda, hdp]
        variants: {online_lda: [{visits: 2000, batch_size: 128}], cosac: *talks_cones}
      time_and_error:
        fixed: {length: 300, n_test: 300}
        vary: {n_documents: [1000]}
        methods: [topic_model, cosac, csc_recover_kl, gibbs]
        variants: {gibbs: [{sweeps: 10}, {sweeps: 50}, {sweeps: 200}]}

  smoke:
    simulations:
      document_length:
        fixed: &tiny {n_documents: 600, n_words: 500, n_topics: 5, length: 200, n_test: 100}
        vary: {length: [50, 200]}
        methods: &few [topic_model, cosac, gdm, gibbs]
      number_of_topics:
        fixed: *tiny
        vary: {n_topics: [3, 8]}
        methods: [topic_model, cosac, csc_recover_kl, gibbs]
      corpus_size:
        fixed: *tiny
        vary: {n_documents: [200, 1000]}
        methods: *timed
        variants: {online_lda: [{visits: 3000, batch_size: 128}]}
      time_and_error:
        fixed: *tiny
        vary: {n_documents: [600]}
        methods: *few
        variants: {gibbs: [{sweeps: 10}, {sweeps: 200}]}
