# Topics over time and across groups: SDM, DM and SDDM.

studies:
  streaming.polytopes: {revision: 1, uses: [sdm, dm]}
  streaming.story: {revision: 3, uses: [sdm]}
  streaming.trend: {revision: 2, uses: [topic_model]}
  streaming.beta_process: {revision: 1, uses: [simulation]}
  streaming.identity: {revision: 1, uses: [sdm, dm, sddm, simulation]}

scales:
  full:
    streaming:
      tables:
        years:
          corpus: un_recent
          methods: &years [sdm, sdm_topic_model, cosac, topic_model, gibbs, frequencies]
          variants:
            sdm: &both [{concentrations: published, max_popularity: 10, crowded_at: 250}, {}] # As `sdm_published`; our defaults.
            gibbs: [{n_topics: 100, learn_alpha: true}]
        subset:
          corpus: un_subset
          seeds: [1]
          methods: &subset [sdm, sdm_topic_model, dtm, gibbs, frequencies]
          variants: &ten_topics {sdm: *both, dtm: [{n_topics: 10}], gibbs: [{n_topics: 10, learn_alpha: true}]}
          follow: [pandemic, covid, health, vaccines]
        # Every table with `dtm` or `gibbs` is a point of the sweep of sizes. The next two take DTM about 40 minutes.
        smaller: {corpus: un_smaller, seeds: [1], methods: &swept [sdm, sdm_topic_model, dtm, gibbs], variants: *ten_topics}
        larger: {corpus: un_larger, seeds: [1], methods: *swept, variants: *ten_topics}
        four_years: {corpus: un_four_years, seeds: [1], methods: [sdm, sdm_topic_model, gibbs], variants: *ten_topics}
        groups:
          corpus: un
          seeds: [1] # The talk's three draw nothing.
          methods: &groups [sdm, dm, sddm, sddm_topic_model, frequencies]
          variants: &all_both {sdm: *both, dm: *both, sddm: *both}
      studies: &stream_studies
        polytopes: {corpus: un_recent, period: 2020}
        story: # Health is a minor theme here. These settings were chosen by eye, for this picture alone.
          corpus: un_recent
          seed_words: &health [health, disease, diseases, aids, hiv, pandemic, epidemic, malaria]
          local: {cone_width: 0.82, min_size: 5}
          similarity: 0.2
        trend: {corpus: un_recent, seed_words: *health, seed: 1}
        beta_process: {n_periods: 12, gamma0: 2.0, tau0: 150.0, tau1: 250.0, seed: 1}
        identity: &identity
          shapes: {SDM: [20, 1], DM: [1, 20], SDDM: [8, 4]}
          gamma0: 6.0
          n_documents: 500
          length: 150
          seeds: [1, 2, 3, 4, 5]

  quick:
    streaming: &quick_streaming
      tables:
        years:
          corpus: sotu
          seeds: [1]
          methods: *years
          variants: {sdm: *both, gibbs: [{n_topics: 30, learn_alpha: true}]}
        subset:
          corpus: sotu_subset
          seeds: [1]
          methods: [sdm, dtm, frequencies]
          variants: {sdm: *both, dtm: [{n_topics: 3, em_min_iter: 1, em_max_iter: 1}]}
          follow: [war, peace, world]
        groups:
          corpus: sotu
          seeds: [1]
          methods: [sdm, dm, sddm]
          variants: *all_both
      studies:
        <<: *stream_studies
        polytopes: {corpus: sotu, period: 1850}
        story: {corpus: sotu, seed_words: [health, care, medical], local: {cone_width: 0.82, min_size: 5}, similarity: 0.2}
        trend: {corpus: sotu_slice, seed_words: [health, care, medical], seed: 1}
        identity: {<<: *identity, seeds: [1]}

  smoke:
    streaming: *quick_streaming
