# Speed, accuracy and memory, with their targets at the full scale.

studies:
  benchmarks.sweeps: {revision: 1}
  benchmarks.race: {revision: 1, uses: [scoring]}
  benchmarks.duel: {revision: 2, uses: [gibbs, scoring]}
  benchmarks.many_topics: {revision: 1, uses: [gibbs, scoring]}
  benchmarks.stream_race: {revision: 1, uses: [scoring]}
  benchmarks.stream_duel: {revision: 1, uses: [gibbs, scoring]}
  benchmarks.large: {revision: 2, uses: [scoring]}
  benchmarks.growth: {revision: 1}
  benchmarks.limits: {revision: 1, uses: [topic_model]}
  benchmarks.burst: {revision: 1, uses: [sdm, recover_kl, simulation]}
  benchmarks.cluster: {revision: 2, uses: [sddm, simulation]}
  benchmarks.file_to_report: {revision: 6, uses: [topic_model]}
  benchmarks.repeats: {revision: 1, uses: [topic_model]}
  benchmarks.workbench: {revision: 1, uses: [topic_model]}
  benchmarks.validation: {revision: 1, uses: [topic_model, simulation]}
  benchmarks.interactions: {revision: 2, uses: [mifm, simulation]}
  benchmarks.labels: {revision: 3, uses: [topic_model]}
  benchmarks.file_growth: {revision: 3, uses: [topic_model]}
  benchmarks.steering: {revision: 3, uses: [topic_model, simulation]}
  benchmarks.placebos: {revision: 2, uses: [topic_model]}
  benchmarks.trends: {revision: 3, uses: [topic_model, scoring, simulation]}

scales:
  full:
    benchmarks:
      topic_model_sweeps: &sweeps
        measure: sweeps
        sweeps: [document_length, number_of_topics, corpus_size, many_topics, mixed_documents]
        method: topic_model
        against: gibbs
        min_documents: 500
      topic_model_simulated: &own_race
        measure: race
        simulation: {}
        seeds: [11, 12, 13]
        methods: {topic_model: {}, gibbs: {learn_alpha: true}}
        rival: gibbs
      topic_model_nmf: &nmf_race {<<: *own_race, methods: {topic_model: {}, nmf: {}}, rival: nmf}
      topic_model_sotu: &duel
        measure: duel
        corpus: sotu
        methods: {topic_model: {}}
        sampler: &sampler {etas: [0.01, 0.1], sweeps: [25, 50, 100, 200], judged_at: 200}
        seeds: [11, 12, 13]
        k_seeds: [11, 12, 13, 14, 15]
        passes: [2, 4, 9, 45]
      topic_model_kos: {<<: *duel, corpus: kos}
      topic_model_ap: {<<: *duel, corpus: ap}
      topic_model_un: &long_duel # On these texts, η = 0.03 is behind 0.1 after 100 sweeps.
        <<: *duel
        corpus: un_command
        sampler: &long_chain {<<: *sampler, etas: [0.1], sweeps: [25, 50, 100, 150, 200, 300, 500, 1000]}
        seeds: [11]
      topic_model_allsides: {<<: *long_duel, corpus: allsides_command, sampler: {<<: *long_chain, etas: [0.03, 0.1]}}
      topic_model_many: &many_topics
        measure: many_topics
        corpus: un_recent
        methods: {topic_model: {}}
        n_documents: 30000
        few: 100
        many: 1000
        chain: {etas: [0.01], sweeps: [200], judged_at: 200} # tomotopy's default η. 0.1 would be a tenth of each topic.
        seed: 11
      topic_model_large: &large
        measure: large
        simulation: {n_documents: 1000000, n_words: 5000, n_topics: 100, length: 100}
        methods: {topic_model: {}}
        seed: 11
      topic_model_years: &stream_duel
        measure: stream_duel
        corpus: un_recent
        methods: {sdm_topic_model: {}}
        sampler: {<<: *sampler, sweeps: [200]}
        seeds: [11]
      topic_model_limits: &limits {measure: limits, corpus: allsides_command, seed: 11}
      cosac_simulated: &simulated_race
        measure: race
        simulation: {}
        seeds: [11, 12, 13]
        methods: {cosac: {}, gdm: {}, recover_kl: {}, csc_recover_kl: {}, gibbs: {}}
        rival: gibbs
      cosac_news: &news_race
        measure: race
        corpus: allsides
        seeds: [11]
        methods: {cosac: {}, gibbs: {learn_alpha: true}}
        rival: gibbs
      cosac_growth: &growth
        measure: growth
        seed: 11
        simulation: {n_documents: 5000}
        methods: {cosac: {}, gdm: {}}
      sdm_years: &years_race
        measure: stream_race
        corpus: un_recent
        seeds: [11]
        methods: {sdm_published: {}, sdm: {}, gibbs: {learn_alpha: true}}
        rival: gibbs
      sdm_dtm:
        measure: stream_race
        corpus: un_sample
        seeds: [11]
        methods: {sdm: {}, sdm_published: {}, dtm: {n_topics: 4}}
        rival: dtm
      sdm_burst: &burst
        measure: burst
        stream: {n_periods: 3, gamma0: 20.0, n_words: 4500}
        n_documents: 240000
        length: 15
        seeds: [11, 12, 13]
      sddm_cluster: &cluster
        measure: cluster
        stream: {n_periods: 30, n_groups: 10, gamma0: 15.0, n_words: 4500}
        n_documents: 10000
        length: 100
        seed: 11
      mifm: &mifm_benchmark
        measure: interactions
        downloads: [himmelstein.tar.xz, abalone.data]
        methods: {mifm: {}, logistic: {}, fm: {}, boosting: {}}
        stand_in: {n_stores: 6, n_years: 3}
        fm: {rank: 20, sweeps: 200}
        n_rows: 3000
        n_variables: 10
        seed: 11
      labels:
        measure: labels
        downloads:
          - stackoverflow_true_text
          - search_snippets_true_text
          - tweet-original-order.txt
          - bbc_corpus.tsv
          - bills_subset.jsonl
          - banking77_train.csv
        samples:
          sizes: [[100, 10], [300, 10], [1000, 20], [3000, 50]] # Documents, and the largest classes that they come from.
          model: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
        # A reference: the mean AMI of commit 9741f17 on these samples. Measure it again if they change.
        release: [[100, 0.4084], [300, 0.5320], [1000, 0.5665], [3000, 0.5875]]
        languages:
          {names: [StackOverflow titles, Bank questions], size: [1000, 20], language: German, translator: google-t5/t5-small}
        many: {names: [StackOverflow titles, Search snippets, Bank questions], n_documents: 100000}
        methods: {<<: &by_words {gibbs_classes: {}, nmf_classes: {}, gsdmm: {}}, minilm: {}}
        seeds: [11, 12, 13]
        multiples: [0.5, 1, 2, 3, 5, 10]
      file_to_report: &file_to_report
        measure: file_to_report
        download: allsides.tar.xz
        methods: {gibbs: {learn_alpha: true}}
        n_documents: null
        n_few: 1000
        repeats: 3
        first_run: true # Also time a run with an empty cache of kernels.
      repeats: &repeats
        measure: repeats
        downloads: [allsides.tar.xz, tweet-original-order.txt]
        n_few: 3800
        seeds: [11, 12, 13]
      workbench: &workbench
        measure: workbench
        download: allsides.tar.xz
        n_documents: null
        n_requests: 30
        n_merges: 5
      validation:
        measure: validation
        downloads: [stackoverflow_true_text, search_snippets_true_text, tweet-original-order.txt, bbc_corpus.tsv, bills_subset.jsonl]
        n_samples: 200
        size: 300
        seed: 11
      steering: &steering
        measure: steering
        downloads: [allsides.tar.xz, gadarian.RData, stackoverflow_true_text, search_snippets_true_text, bills_subset.jsonl]
        first_year: 1790
        n_runs: 200
        planted: {n_documents: 1000, n_words: 500, n_topics: 5, alpha: 0.2, effect: 0.1}
        seeds: [11, 12, 13]
      trends: &trends
        measure: trends
        corpus: un_recent
        downloads: [allsides.tar.xz, ungdc.tar.xz, tweet-original-order.txt]
        n_documents: 5000
        n_speeches: 2400
        n_shuffles: 20
        subjects: [climate, terrorism, hiv, covid, apartheid, drug, debt, namibia, bosnia, ukraine, migra]
        planted_share: 0.003
        updates: {n_first: 2000, n_updates: 30, size: 60, n_new: 40}
        periods: {n_periods: 20, size: 500, n_words: 5000, n_topics: 20}
        seed: 11
      placebos: &placebos
        measure: placebos
        downloads:
          - allsides.tar.xz
          - ungdc.tar.xz
          - gadarian.RData
          - stackoverflow_true_text
          - search_snippets_true_text
          - tweet-original-order.txt
          - bbc_corpus.tsv
          - bills_subset.jsonl
        first_year: 1790
        n_shuffles: 200
        n_units: [10, 20, 100]
        n_experiments: 50
        random_years: {size: 300, n_runs: 40}
        n_documents: 3000
        n_updates: 10
        subjects:
          sotu: [iraq, energy, health, mexic, gold, indian, cuba, tariff, china, navy, bank, inflation, school, farm, postal]
          AllSides: [coronavirus, impeach, mueller, romney, syria, obamacare, gun, immigra, sanders, kavanaugh, korea, iran]
          UN: [climate, terrorism, hiv, covid, apartheid, drug, debt, namibia, bosnia, ukraine, migra]
        seeds: [11, 12]
      file_growth: &file_growth
        measure: file_growth
        simulation: {n_documents: 5000000, n_words: 10000, n_topics: 30, length: 100}
        repeats: 1
        dask_parts: 100 # Of the 100 files.
        seed: 11
    targets:
      labels:
        topic_model:
          nmi_given: {at_least: 0.68}
          nmi_found: {at_least: 0.58}
          nmi_themes: {at_least: 0.65}
          speed_up_given: {at_least: 25}
          speed_up_found: {at_least: 25}
        100 documents: {words_over_release: {at_least: 0.15}}
        300 documents:
          <<: &against_bertopic {over_bertopic: {at_least: 0.001}, between_seeds: {at_least: 0.9}}
          words_over_release: {at_least: 0.06}
          false_topics: {at_most: 0}
        1,000 documents: {<<: *against_bertopic, words_over_release: {at_least: 0.03}}
        3,000 documents: {<<: *against_bertopic, words_over_release: {at_least: 0}, time_to_bertopic: {at_most: 0.2}}
        All samples with embeddings: {embeddings_over_release: {at_least: 0.13}, over_k_means: {at_least: 0.03}}
        StackOverflow titles, half model-translated: &by_subject
          {two_to_one_language: {at_least: 0.85}, ami_with_language: {under: 0.1}}
        Bank questions, half model-translated: *by_subject
        100,000 documents with embeddings: {gigabytes: {under: 2}, time_ratio: {at_most: 15}}
      file_to_report:
        topic_model:
          counting_speed_up: {at_least: 12}
          speed_up: {at_least: 45}
          few_to_imports: {at_most: 2.5}
          gigabytes: {at_most: 1.24}
          help_seconds: {at_most: 0.5}
          few_seconds: {at_most: 6}
      repeats:
        AllSides articles: &repeatable {same_when_shuffled: {at_least: 1}, kept_with_seed: {at_least: 0.85}}
        3,800 AllSides articles: *repeatable
        Tweets: *repeatable
      workbench:
        topic_model:
          list_to_command: {under: 0.01}
          document_to_command: {under: 0.01}
          search_to_command: {under: 0.01}
          merge_to_command: {under: 0.1}
          list_ratio: {at_most: 3}
      validation:
        US bills: &valid_intervals
          validated_coverage: {at_least: 0.93}
          useless_coverage: {at_least: 0.93}
          group_coverage: {at_least: 0.93}
        StackOverflow titles: &validated {<<: *valid_intervals, good_width: {at_most: 0.75}}
        Search snippets: *validated
        Tweets: *validated
        BBC articles: *validated
      steering:
        A planted effect, 20 tokens: &covered {coverage: {at_least: 0.9}}
        A planted effect, 300 tokens: *covered
        Simulated topics: {came_back: {at_least: 0.95}, stability_auc: {at_least: 0.9}}
        The immigration survey: {effect_low: {at_least: 0}}
        Keywords, StackOverflow titles: &guided {over_counting: {at_least: 0.001}, over_unguided: {at_least: 0.001}}
        Keywords, Search snippets: *guided
        Keywords, US bills: *guided
        Time, AllSides: {effects_time: {under: 1}, merge_time: {under: 1}, split_time: {under: 1}}
      trends:
        Random labels, AllSides: &no_history {k_change: {at_most: 0}, share_change: {at_most: 0}, false_births: {at_most: 1}}
        Random labels, UN: *no_history
        Random labels, sotu: *no_history
        The subject "climate": &followed {correlation: {at_least: 0.9}}
        The subject "terrorism": *followed
        The subject "hiv": *followed
        The subject "covid": {<<: *followed, born_with_word: {at_least: 1}}
        A planted subject: {subject_topics: {at_least: 1}, born_then: {at_least: 1}}
        Each period's topics: {perplexity_to_pooled: {at_most: 0.97}}
        Updates, news: &steady {k_to_one_fit: {at_most: 0.15}, update_size: {at_most: 1.2}, subject_topics: {at_least: 1}}
        Updates, tweets: *steady
        Many periods: {memory_ratio: {at_most: 10}}
      placebos:
        Shuffled parties, sotu: &no_finding {false_in_report: {at_most: 0.08}, false_in_effects: {at_most: 0.08}}
        Shuffled parties and two of one speech, sotu: *no_finding
        Shuffled parties, AllSides: *no_finding
        A shuffled parliament, AllSides: *no_finding
        Shuffled parties, UN: *no_finding
        A shuffled parliament, UN: *no_finding
        A planted point, sotu: {found_in_report: {at_least: 0.6}, found_in_effects: {at_least: 0.6}}
        10 randomised units, AllSides: &covering
          coverage_with_pairs: &nominal {at_least: 0.93, at_most: 0.98}
          coverage_with_controls: *nominal
          coverage_with_both: *nominal
        20 randomised units, AllSides: *covering
        100 randomised units, AllSides: *covering
        10 randomised units, UN: *covering
        20 randomised units, UN: *covering
        100 randomised units, UN: *covering
        Random years, by updates: {false_changes: {at_most: 0.1}}
        Real dates, by updates, sotu: &as_one_fit {k_to_one_fit: {at_most: 0.15}, correlation_lost: {at_most: 0.03}}
        Real dates, by updates, AllSides: *as_one_fit
        Real dates, by updates, UN: *as_one_fit
        An update of 1%: {update_to_fit: {under: 0.5}}
        A footer on half of 100 leads: {added_differences: {at_most: 0}, added_labels: {at_most: 0}}
        30% non-answers: &unsaid {counted: {at_most: 0}, added_labels: {at_most: 0}, real_texts_lost: {at_most: 0}}
        10% placeholders: *unsaid
        AllSides: {boilerplate_topics: {at_most: 0}}
        StackOverflow titles: &unharmed {nmi_gain: {at_least: -0.01}, perplexity_ratio: {at_most: 1.01}}
        Search snippets: *unharmed
        Tweets: *unharmed
        BBC articles: *unharmed
        US bills: *unharmed
      file_growth:
        topic_model:
          gigabytes: {under: 2}
          memory_growth: {at_most: 1.5}
          time_ratio: {at_most: 11}
          distance_to_memory: {at_most: 1.02}
          second_worker: {at_least: 1.7}
          same_bits: {at_least: 1}
          same_after_kill: {at_least: 1}
      topic_model_sweeps:
        topic_model: {exact_k: {at_least: 0.95}, distance_to_rival: {at_most: 1.05}}
      topic_model_simulated:
        topic_model: {speed_up: {at_least: 60}}
      topic_model_nmf:
        topic_model: {speed_up: {at_least: 3}}
      topic_model_un:
        topic_model: &large_text
          <<: &sound_k {k_spread: {at_most: 0.15}, nearest_pair: {at_most: 0.9}}
          equal_quality: {at_least: 75}
          equal_quality_at_least: {at_least: 75}
          patient_speed_up: {at_least: 30}
          patient_perplexity: {under: 1}
          speed_up: {at_least: 25}
          perplexity_to_rival: {at_most: 1.01}
          npmi_over_rival: {at_least: -0.01}
          diversity_over_rival: {at_least: 0}
      topic_model_allsides:
        topic_model: {<<: *large_text, equal_quality: {at_least: 100}, equal_quality_at_least: {at_least: 100}}
      topic_model_many:
        topic_model: {perplexity_to_rival: {at_most: 1}}
      topic_model_sotu: &small_text
        topic_model: {<<: *sound_k, speed_up: {at_least: 10}, perplexity_to_rival: {at_most: 1}}
      topic_model_kos: *small_text
      topic_model_ap: *small_text
      topic_model_large:
        topic_model: {seconds: {at_most: 60}, memory: {at_most: 2}, k_error: {at_most: 0}}
      topic_model_years:
        sdm_topic_model: {speed_up: {at_least: 10}, perplexity_to_rival: {at_most: 1}}
      cosac_simulated:
        cosac: {distance: {at_most: 0.007}, speed_up: {at_least: 150}}
        gdm: {distance: {at_most: 0.007}}
        recover_kl: {distance: {at_most: 0.02}}
        csc_recover_kl: {distance: {at_most: 0.03}, k_error: {at_most: 2}}
      cosac_news:
        cosac: {speed_up: {at_least: 40}}
      cosac_growth:
        cosac: {time_ratio: {at_most: 12}, memory: {at_most: 2}}
      sdm_years:
        sdm_published: {speed_up: {at_least: 30}, perplexity_to_rival: {at_most: 1.1}}
        sdm: {perplexity_to_first: {at_most: 1}, seconds_to_first: {at_most: 2}}
      sdm_dtm:
        sdm: {speed_up: {at_least: 140}}
      sdm_burst:
        sdm: {seconds: {at_most: 3}, planted: {at_least: 1}}
      sddm_cluster:
        sddm: {gigabytes: {at_most: 2}, time_ratio: {at_most: 12}, serial_share: {under: 0.03}}
      mifm:
        mifm: {seconds: {at_most: 3}, rows_ratio: {at_most: 12}}
        Favorita: &against_rivals {error_to_linear: {at_most: 1}, error_to_boosting: {at_most: 1.05}}
        Abalone: *against_rivals
        Friedman's first function: &with_truth {<<: *against_rivals, named: {at_least: 1}}
        Genetics, 5-way: *with_truth
        Genetics, 5-way, no low orders: {<<: *with_truth, accuracy: {at_least: 0.649}}

  quick:
    benchmarks: &quick_benchmarks
      topic_model_sweeps: {<<: *sweeps, sweeps: [document_length, number_of_topics, corpus_size]}
      topic_model_nmf: {<<: *nmf_race, seeds: [11]}
      topic_model_sotu: {<<: *duel, seeds: [11]}
      topic_model_many:
        <<: *many_topics
        corpus: sotu_subset
        few: 10
        many: 160
        chain: {etas: [0.01], sweeps: [50], judged_at: 50}
      topic_model_large: {<<: *large, simulation: {n_documents: 100000, n_words: 5000, n_topics: 100, length: 100}}
      topic_model_years: {<<: *stream_duel, corpus: sotu}
      topic_model_limits: {<<: *limits, corpus: sotu}
      cosac_growth: *growth
      mifm: {<<: *mifm_benchmark, downloads: [], stand_in: {n_stores: 4, n_years: 2}, n_rows: 500}
      cosac_simulated: {<<: *simulated_race, seeds: [11]}
      cosac_news: {<<: *news_race, corpus: sotu}
      sdm_years: {<<: *years_race, corpus: sotu}
      sdm_dtm:
        <<: *years_race
        corpus: sotu_subset
        methods: {sdm: {}, sdm_published: {}, dtm: {n_topics: 3, em_min_iter: 1, em_max_iter: 1}}
        rival: dtm
      sdm_burst: {<<: *burst, n_documents: 60000, seeds: [11]}
      sddm_cluster: {<<: *cluster, stream: {n_periods: 10, n_groups: 2, gamma0: 8.0, n_words: 2000}, n_documents: 1000}
      labels: &simulated_labels
        measure: labels
        simulation: {n_documents: 4000, n_words: 1000, n_topics: 10, length: 8, alpha: 0.02, eta: 0.02}
        methods: *by_words
        samples: {sizes: [[300, 10]]}
        seeds: [11, 12, 13]
        multiples: [0.5, 1, 2, 10]
      file_to_report: &short_file {<<: *file_to_report, download: null, repeats: 1, first_run: false}
      repeats: &short_repeats {<<: *repeats, downloads: []}
      workbench: &short_workbench {<<: *workbench, download: null}
      validation: &simulated_codes
        measure: validation
        simulation: {n_documents: 4000, n_words: 1000, n_topics: 10, length: 8, alpha: 0.02, eta: 0.02}
        n_samples: 20
        size: 300
        seed: 11
      steering: &short_steering {<<: *steering, downloads: [], first_year: 1946, n_runs: 10, seeds: [11]}
      trends: &short_trends
        <<: *trends
        corpus: sotu
        downloads: []
        n_speeches: 60
        subjects: [vietnam, iraq, soviet]
        periods: {n_periods: 5, size: 200, n_words: 1000, n_topics: 10}
      placebos: &short_placebos
        <<: *placebos
        downloads: []
        first_year: 1946
        n_shuffles: 50
        n_units: [20]
        n_experiments: 10
        random_years: {size: 200, n_runs: 4}
        n_updates: 4
        seeds: [11]
      file_growth: &short_growth {<<: *file_growth, simulation: {n_documents: 100000, length: 20, eta: 0.01}, dask_parts: 0}

  smoke:
    benchmarks:
      <<: *quick_benchmarks
      topic_model_nmf:
        <<: *nmf_race
        seeds: [11]
        simulation: &tiny {n_documents: 600, n_words: 500, n_topics: 5, length: 200, n_test: 100}
      topic_model_sotu: {<<: *duel, corpus: sotu_slice, seeds: [11], k_seeds: [11, 12], passes: [2]}
      topic_model_large: {<<: *large, simulation: *tiny}
      topic_model_years: {<<: *stream_duel, corpus: sotu_slice}
      topic_model_limits: {<<: *limits, corpus: sotu_slice}
      sdm_years: {<<: *years_race, corpus: sotu_slice}
      cosac_simulated: {<<: *simulated_race, seeds: [11], simulation: *tiny}
      cosac_news: {<<: *news_race, corpus: sotu_slice}
      cosac_growth: {<<: *growth, simulation: *tiny}
      labels: {<<: *simulated_labels, seeds: [11], multiples: [2]}
      file_to_report: {<<: *short_file, n_documents: 600, n_few: 100, methods: {gibbs: {sweeps: 10}}}
      repeats: {<<: *short_repeats, n_few: 300, seeds: [11, 12]}
      workbench: {<<: *short_workbench, n_documents: 1000, n_requests: 3, n_merges: 1}
      validation: {<<: *simulated_codes, n_samples: 2}
      steering: {<<: *short_steering, first_year: 1990, n_runs: 2}
      trends:
        <<: *short_trends
        corpus: sotu_slice
        n_documents: 2000
        n_speeches: 20
        n_shuffles: 3
        subjects: [iraq]
        updates: {n_first: 500, n_updates: 3, size: 60, n_new: 40}
        periods: {n_periods: 2, size: 100, n_words: 300, n_topics: 5}
      placebos:
        <<: *short_placebos
        first_year: 1975
        n_shuffles: 2
        n_experiments: 1
        random_years: {size: 100, n_runs: 1}
        n_updates: 1
      file_growth: {<<: *short_growth, simulation: *tiny}
