# Every size, seed, method and corpus. workflow/schemas/config.schema.yaml describes each key.
scale: quick
news: null # a key of `corpora`, to replace the scale's own news corpus
data_mirror: null # a folder of the files under `downloads`; POLYTOPIC_DATA_MIRROR does the same
favorita: null # a folder of the files under `favorita_files`; by default `favorita` in the mirror
tuning: false # score on each real corpus's validation part, never its test documents, into results/SCALE-tuning

downloads:
  allsides.tar.xz:
    url: https://github.com/ramybaly/Article-Bias-Prediction/archive/ced8111a720948e6a410e52031ace99c4e53f096.tar.gz
    members: data/jsons/*.json
    sha256: b6662af50ab9fef8a7d853468ff095c744aacbb64677f1ec4c451ec44ccf6fa7
  ungdc.tar.xz:
    url: https://github.com/jradius/un-general-debates/archive/d1f2d6f54e0e5b61a2b1639b6a664a4b07ca4382.tar.gz
    members: data/UNGDC_1946-2022/TXT/*/[A-Z]*_*_????.txt
    sha256: 4ed99822bae67a96ab377ea8f130fba92a2d66e36a84a79b4cd4f583b80eb1e3
  himmelstein.tar.xz:
    url: https://raw.githubusercontent.com/greenelab/model-free-data/a52edfde6aeeb4b74fa673c713d5b164b96c3bbe
    parts:
      "data/fiveway/best-datasets/best{}.tsv": [201, 300]
      "data/fivewayNoLow/best-datasets/best{}.tsv": [1201, 1300]
    members: data/*/best-datasets/*.tsv
    sha256: 37b439d857d0e98153022a105bb5d39e369b86cff8587005b4e0be1f99194267
  abalone.data:
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/abalone/abalone.data
    sha256: de37cdcdcaaa50c309d514f248f7c2302a5f1f88c168905eba23fe2fbc78449f
  docword.kos.txt.gz:
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/bag-of-words/docword.kos.txt.gz
    sha256: 6439c39f2fccb4876563e4b4c9628974d8ccbeada43d661292a5024911389e30
  vocab.kos.txt:
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/bag-of-words/vocab.kos.txt
    sha256: 623b7b969793b32c4ea7d1ae8cd2e9ed99038bf51628f33f52349f9485aeab8e
  ap.tgz:
    url: https://github.com/blei-lab/lda-c/raw/master/example/ap.tgz
    sha256: 92cbe192631874708540db11969211363cf2f5c0a56b2897e0229925e5d4f2a3
  stackoverflow_true_text:
    url: https://raw.githubusercontent.com/rashadulrakib/short-text-clustering-enhancement/f363b66e6fd51f9dd1db679d2a9ce55538ab9868/data/stackoverflow/stackoverflow_true_text
    sha256: e683a764d1c05828ee13828695fb273c3d61991b853af716da383061356e9ff5
  search_snippets_true_text:
    url: https://raw.githubusercontent.com/rashadulrakib/short-text-clustering-enhancement/f363b66e6fd51f9dd1db679d2a9ce55538ab9868/data/search_snippets/search_snippets_true_text
    sha256: e39dbcb5d956c2a34d1a68727c18b05646dfd4921857f7f61beccf6481e94787
  tweet-original-order.txt:
    url: https://raw.githubusercontent.com/rashadulrakib/short-text-clustering-enhancement/f363b66e6fd51f9dd1db679d2a9ce55538ab9868/data/tweet-original-order.txt
    sha256: bd63058a56d4b2ff35eca50db6fdbdf51d4dbc222e16604cbcaad813c2831479
  bbc_corpus.tsv:
    url: https://raw.githubusercontent.com/MIND-Lab/OCTIS/8f9a0ac5a12e3b72ecd77dcba4f181c77e4595f1/preprocessed_datasets/BBC_News/corpus.tsv
    sha256: f76c715babb4b1decbe0d929454d1f2fd902c67d118cecaf7fbf39f1b376c624
  bills_subset.jsonl:
    url: https://raw.githubusercontent.com/chtmp223/topicGPT/e6499ef7f3db8bba2bcff30e4d636b11d2acc97d/data/input/bills_subset.jsonl
    sha256: 8685cd9e1d33fad93fbc8bbbd79f99c63e0a84e7e3780b103aeaef2dfca33b62
  gadarian.RData:
    url: https://raw.githubusercontent.com/bstewart/stm/87fe168cb3a83cfd690343dadc95478991ad76f5/data/gadarian.RData
    sha256: 2de41e3a623a43a70756932aed5b7467013e02ac5f0d7e29dc8b3ff215faacbd
  # UCI publishes no digest of these two. The reader checks the body against its header and the vocabulary.
  docword.nytimes.txt.gz:
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/bag-of-words/docword.nytimes.txt.gz
    bytes: 234225967
  vocab.nytimes.txt:
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/bag-of-words/vocab.nytimes.txt
    lines: 102660

# Kaggle needs an account, so users supply these. The digests are of the copies behind the committed run.
favorita_files:
  transactions.csv: e116384a6981af74932832436aa2f6a43121f77ca81accc44e3a5160158ca03c
  stores.csv: af503b2bce11d7906d249f81cc0598f10e2addcc9f6c59aa2d95c9f2652c296b

corpora:
  allsides:
    label: AllSides news articles
    reader: allsides:articles
    files: [allsides.tar.xz]
  nytimes:
    label: New York Times articles (UCI)
    reader: uci:bag_of_words
    files: [docword.nytimes.txt.gz, vocab.nytimes.txt]
  kos:
    label: Daily Kos posts (UCI)
    reader: uci:bag_of_words
    files: [docword.kos.txt.gz, vocab.kos.txt]
  ap:
    label: Associated Press articles
    reader: ap:articles
    files: [ap.tgz]
  sotu:
    label: State of the Union passages
    reader: sotu:passages
    settings: {passage_length: 300, first_year: 1790, years_per_period: 30}
  sotu_slice:
    label: State of the Union passages since 1970
    reader: sotu:passages
    settings: {passage_length: 300, first_year: 1970, years_per_period: 20}
  sotu_subset:
    label: The longest State of the Union passages since 1900
    reader: sotu:passages
    settings: {passage_length: 300, first_year: 1900, years_per_period: 50, max_documents: 300, n_words: 100, min_length: 5}
  un:
    label: UN General Debate passages
    reader: un:passages
    files: [ungdc.tar.xz]
    settings: &un {passage_length: 300, first_year: 1946, n_words: 4500}
  un_recent:
    label: UN General Debate passages of the last 40 years
    reader: un:passages
    files: [ungdc.tar.xz]
    settings: {<<: *un, first_year: 1983}
  un_subset: # As much as gensim's DTM finishes in about half an hour.
    label: A subset of the UN General Debate passages
    reader: un:passages
    files: [ungdc.tar.xz]
    settings: &un_subset {<<: *un, first_year: 2019, max_documents: 1100, n_words: 450, min_length: 25}
  un_smaller:
    label: A smaller subset of the UN General Debate passages
    reader: un:passages
    files: [ungdc.tar.xz]
    settings: {<<: *un_subset, max_documents: 300}
  un_larger:
    label: A larger subset of the UN General Debate passages
    reader: un:passages
    files: [ungdc.tar.xz]
    settings: {<<: *un_subset, max_documents: 1700}
  un_four_years:
    label: UN General Debate passages since 2019
    reader: un:passages
    files: [ungdc.tar.xz]
    settings: {<<: *un_subset, max_documents: 130000}
  un_sample: # Small enough for a benchmark to refit DTM.
    label: A small sample of the UN General Debate passages
    reader: un:passages
    files: [ungdc.tar.xz]
    settings: {<<: *un, first_year: 2020, max_documents: 450, n_words: 200, min_length: 15}
  un_countries:
    label: UN General Debate passages of the last 40 years, by country
    reader: un:countries
    files: [ungdc.tar.xz]
    settings: {<<: *un, first_year: 1983}
  sotu_presidents:
    label: State of the Union passages since 1945, by president
    reader: sotu:presidents
    settings: {passage_length: 300, first_year: 1945, years_per_period: 20}

# The rules that turn any of those into training and test counts.
preparation:
  revision: 1
  n_words: 5320
  max_documents: 130000
  min_length: 50
  max_document_share: 0.5
  test_share: 0.1
  seed: 0

# The talk's fixed settings; a sweep changes one of them.
simulation: {revision: 1, n_documents: 5000, n_words: 2000, n_topics: 15, length: 500, alpha: 0.1, eta: 0.1, n_test: 1000}

# The one evaluator: polytopic.metrics and experiments.score.
scoring: {revision: 1}

# The versions that the baselines' stored runs stand for. Changing one reruns its baselines.
libraries: {gensim: 4.4.0, myfm: 0.4.0, onnxruntime: 1.32.0, scikit-learn: 1.9.1, tomotopy: 0.14.0, topica: 0.62.0}

# Raise a `revision` when an edit changes results: that reruns the method, and whatever `uses` it.
# On simulations the Bayesian baselines get the true priors.
methods:
  topic_model:
    label: TopicModel (ours)
    revision: 3
    adapter: geometric:topic_model
    colour: "#6a1b9a"
    marker: "*"
  cosac:
    label: CoSAC
    revision: 1
    adapter: geometric:cosac
    colour: "#d62728"
    marker: o
  csc_recover_kl:
    label: cscRecoverKL
    revision: 2
    uses: [recover_kl]
    adapter: geometric:recover_kl
    colour: "#e69f00"
    marker: s
  gdm:
    label: GDM
    revision: 1
    adapter: geometric:gdm
    told_k: true
    colour: "#cc79a7"
    marker: D
  generalized_gdm:
    label: Generalized GDM, told α
    revision: 1
    adapter: geometric:generalized_gdm
    told_k: true
    settings: {alpha: 0.1}
    colour: "#d62728"
    marker: o
  generalized_gdm_free:
    label: Generalized GDM, α estimated
    revision: 1
    uses: [generalized_gdm]
    adapter: geometric:generalized_gdm
    told_k: true
    colour: "#e69f00"
    marker: s
  recover_kl:
    label: RecoverKL
    revision: 1
    adapter: geometric:recover_kl
    told_k: true
    colour: "#8c564b"
    marker: P
  gibbs:
    label: LDA Gibbs
    revision: 1
    library: tomotopy
    adapter: gibbs:lda
    told_k: true
    settings: {sweeps: 200, alpha: 0.1, eta: 0.1, learn_alpha: false}
    colour: "#0059a8"
    marker: ^
  online_lda:
    label: Online variational LDA
    revision: 1
    library: scikit-learn
    adapter: factorisations:online_lda
    told_k: true
    settings: {visits: 50000, max_passes: 30, batch_size: 512, doc_topic_prior: 0.1, topic_word_prior: 0.1}
    colour: "#56b4e9"
    marker: v
  nmf:
    label: NMF
    revision: 1
    library: scikit-learn
    adapter: factorisations:nmf
    told_k: true
    settings: {init: nndsvda, max_iter: 500}
    colour: "#009e73"
    marker: X
  hdp:
    label: HDP Gibbs
    revision: 1
    library: tomotopy
    adapter: gibbs:hdp
    settings: {sweeps: 100, initial_k: 30, alpha: 1.5, gamma: 1.0, eta: 0.1}
    colour: "#555555"
    marker: h
  sdm:
    label: SDM
    revision: 1
    uses: [cosac]
    adapter: matched:matched
    dated: true
    settings: {estimator: SDM}
  sdm_published:
    label: SDM, published settings
    revision: 1
    uses: [sdm]
    adapter: matched:matched
    dated: true
    settings: {estimator: SDM, <<: &published {concentrations: published, max_popularity: 10, crowded_at: 250}}
  dm:
    label: DM
    revision: 1
    uses: [cosac]
    adapter: matched:matched
    dated: true
    settings: {estimator: DM}
  sddm:
    label: SDDM
    revision: 1
    uses: [cosac]
    adapter: matched:matched
    dated: true
    settings: {estimator: SDDM}
  sdm_topic_model:
    label: SDM with TopicModel (ours)
    revision: 1
    uses: [sdm, topic_model]
    adapter: matched:refined
    dated: true
    settings: {estimator: SDM}
  sddm_topic_model:
    label: SDDM with TopicModel (ours)
    revision: 1
    uses: [sddm, topic_model]
    adapter: matched:refined
    dated: true
    settings: {estimator: SDDM}
  dtm:
    label: DTM (gensim)
    revision: 1
    library: gensim
    adapter: dtm:lda_seq
    dated: true
    told_k: true
  frequencies:
    label: Word frequencies
    revision: 1
    adapter: factorisations:word_frequencies
    colour: "#999999"
    marker: _
  # From raw texts to classes, for `labels`.
  gibbs_classes:
    label: LDA Gibbs (tomotopy)
    revision: 1
    library: tomotopy
    adapter: labelling:gibbs
    settings: {sweeps: 300, alpha: 0.1, eta: 0.1}
    colour: "#0059a8"
    marker: ^
  nmf_classes:
    label: NMF of TF-IDF
    revision: 1
    library: scikit-learn
    adapter: labelling:nmf
    settings: {init: nndsvda, max_iter: 500}
    colour: "#009e73"
    marker: X
  gsdmm:
    label: GSDMM (topica)
    revision: 1
    library: topica
    adapter: labelling:gsdmm
    settings: {sweeps: 30, alpha: 0.1, beta: 0.1}
    colour: "#e69f00"
    marker: s
  minilm:
    label: all-MiniLM-L6-v2 and k-means
    revision: 1
    library: onnxruntime
    adapter: labelling:embeddings
    settings:
      {model: Xenova/all-MiniLM-L6-v2, commit: 751bff37182d3f1213fa05d7196b954e230abad9, max_tokens: 256, n_init: 3}
    colour: "#d62728"
    marker: D
  # Classifiers, for the genetics table.
  mifm: {label: "MiFM, our defaults", revision: 2, adapter: "tabular:mifm"}
  mifm_1:
    label: MiFM₁
    revision: 1
    uses: [mifm]
    adapter: tabular:mifm
    settings: &talks_mifm
      {rank: 5, max_interactions: 50, adaptive: false, alpha: 1.0, gamma1: 1.0, gamma2: 1.0, n_chains: 1, refit: true}
  mifm_alpha:
    label: "MiFM_α"
    revision: 1
    uses: [mifm]
    adapter: tabular:mifm
    settings: {<<: *talks_mifm, alpha: 0.0}
  fm: {label: FM, revision: 1, library: myfm, adapter: "tabular:fm", settings: {rank: 5, sweeps: 200}}
  logistic:
    label: Logistic
    revision: 1
    library: scikit-learn
    adapter: tabular:scikit_learn
    settings: {estimator: linear_model.LogisticRegression}
  boosting:
    label: Gradient boosting
    revision: 1
    library: scikit-learn
    adapter: tabular:scikit_learn
    settings: {estimator: ensemble.HistGradientBoostingClassifier}
  mlp:
    label: MLP
    revision: 1
    library: scikit-learn
    adapter: tabular:scikit_learn
    settings: {estimator: neural_network.MLPClassifier, solver: lbfgs, merge: true}
  svm:
    label: SVM
    revision: 1
    library: scikit-learn
    adapter: tabular:scikit_learn
    settings: {estimator: svm.SVC, gamma: auto}
  svm_narrow:
    label: "SVM, narrow kernel"
    revision: 1
    library: scikit-learn
    adapter: tabular:scikit_learn
    settings: {estimator: svm.SVC, gamma: 1.0}
  forest:
    label: RF
    revision: 1
    library: scikit-learn
    adapter: tabular:scikit_learn
    settings: {estimator: ensemble.RandomForestClassifier}
  vote: {label: Per-genotype vote, revision: 1, adapter: "tabular:vote"}
  # These two are fitted by their own studies, so they need no adapter.
  multilevel: {label: Multilevel Wasserstein means, revision: 1}
  ups: {label: UPS, revision: 1}

# Each module of experiments that measures a study, with what it uses besides the `methods` in its settings.
studies:
  geometry.pictures: {revision: 1, uses: [cosac, gdm]}
  geometry.iterations: {revision: 1, uses: [cosac, simulation]}
  geometry.coverage: {revision: 1, uses: [cosac]}
  geometry.subspace: {revision: 1, uses: [gdm, simulation]}
  geometry.consistency: {revision: 1, uses: [cosac, gdm, scoring]}
  geometry.ablation: {revision: 1, uses: [cosac, simulation]}
  streaming.polytopes: {revision: 1, uses: [sdm, dm]}
  streaming.story: {revision: 3, uses: [sdm]}
  streaming.trend: {revision: 1, uses: [topic_model]}
  streaming.beta_process: {revision: 1, uses: [simulation]}
  streaming.identity: {revision: 1, uses: [sdm, dm, sddm, simulation]}
  causes.cones: {revision: 1, uses: [cosac, scoring]}
  causes.news: {revision: 1, uses: [scoring]}
  causes.refitted: {revision: 1, uses: [sdm, topic_model, scoring]}
  causes.shards: {revision: 1, uses: [sdm, dm, sddm, scoring]}
  causes.simulated_shards: {revision: 1, uses: [sdm, dm, sddm, scoring, simulation]}
  generalized.triangles: {revision: 1, uses: [gdm, generalized_gdm, scoring]}
  generalized.sweep: {revision: 1, uses: [simulation, scoring]}
  interactions.genetics: {revision: 1}
  interactions.planted: {revision: 3, uses: [mifm, simulation]}
  interactions.retail: {revision: 1, uses: [mifm, fm]}
  multilevel.simulation: {revision: 1, uses: [multilevel, simulation]}
  multilevel.growth: {revision: 1, uses: [multilevel, simulation]}
  multilevel.speakers: {revision: 1, uses: [multilevel, topic_model]}
  graph_filters.planted: {revision: 1, uses: [ups, simulation]}
  graph_filters.digits: {revision: 1, uses: [ups, logistic, mlp]}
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
  benchmarks.cluster: {revision: 1, uses: [sddm, simulation]}
  benchmarks.file_to_report: {revision: 3, uses: [topic_model]}
  benchmarks.interactions: {revision: 2, uses: [mifm, simulation]}
  benchmarks.labels: {revision: 1, uses: [topic_model]}
  benchmarks.file_growth: {revision: 2, uses: [topic_model]}
  benchmarks.steering: {revision: 1, uses: [topic_model, simulation]}
  benchmarks.trends: {revision: 1, uses: [topic_model, scoring, simulation]}

scales:
  full:
    seeds: [1, 2, 3]
    geometry: &geometry
      pictures:
        topics: &skewed [[0.78, 0.12, 0.10], [0.10, 0.74, 0.16], [0.26, 0.12, 0.62]]
        seed: 1
        polytope: {alpha: 0.5, size: 400, length: 100}
        gdm: {alpha: 0.2, size: 1500}
        cones: {alpha: 0.3, size: 2000, width: 0.35}
        outliers:
          alpha: 0.05
          size: 600
          length: 250
          width: 0.1
          min_share: 0.05
          strays: [[0.52, 0.47, 0.01], [0.46, 0.52, 0.02], [0.01, 0.42, 0.57]]
      iterations: &iterations
        {n_documents: 15000, n_words: 2000, n_topics: 30, alpha: 0.1, eta: 0.1, width: 0.6, shown: [1, 26, 30], seed: 1}
      coverage: &coverage
        {topics: *skewed, alpha: 1.0, size: 20000, min_share: 0.1, dimensions: [3, 4, 6, 10], trials: 25, seed: 1}
      subspace: &subspace
        n_words: 2000
        n_topics: 15
        eta: 0.1
        lengths: [100, 400, 1000]
        alphas: [0.1, 1.0]
        sizes: [300, 1000, 3000, 10000]
        seeds: [1, 2, 3]
      consistency: &consistency
        sizes: [100, 300, 1000, 3000, 10000, 30000, 100000]
        seeds: [1, 2, 3, 4, 5]
        cases: # `covered`: whether a theorem speaks of the case
          - label: "equilateral, α = 1"
            estimator: gdm
            topics: [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8]]
            alpha: 1.0
            covered: true
          - {label: "skewed, α = 0.01", estimator: gdm, topics: *skewed, alpha: 0.01, covered: true}
          - {label: "skewed, α = 1", estimator: gdm, topics: *skewed, alpha: 1.0, covered: false}
          - {label: "scan: skewed, α = 1", estimator: scan, topics: *skewed, alpha: 1.0, covered: true}
          - label: "scan: K = 15, α = 0.1"
            estimator: scan
            topics: &drawn {n_topics: 15, n_words: 100, eta: 0.1}
            alpha: 0.1
            covered: true
          - {label: "with mean shift: K = 15, α = 0.1", estimator: cosac, topics: *drawn, alpha: 0.1, covered: false}
      ablation:
        simulation: {n_documents: 5000, n_words: 2000, n_topics: 15, length: 500, alpha: 0.1, eta: 0.1}
        seeds: [1, 2, 3, 4, 5]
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
    news:
      corpus: allsides
      methods: &news [csc_recover_kl, hdp, gibbs, cosac, topic_model, frequencies]
      variants:
        gibbs: [{n_topics: 80, learn_alpha: true}]
        hdp: [{initial_k: 100, alpha: 10.0}]
      # Each column of the table of topics is the topic that ranks these words highest.
      themes: &themes
        Health care: [health, insurance, care, medicare]
        Courts: [supreme, court, justices, ruling]
        Climate: [climate, energy, emissions, environmental]
        LGBT: [gay, marriage, sex, couples]
        Elections: [ballot, election, voting, votes]
    streaming:
      tables:
        years:
          corpus: un_recent
          methods: &years [sdm, sdm_topic_model, cosac, topic_model, gibbs, frequencies]
          variants: {sdm: &both [*published, {}], gibbs: [{n_topics: 100, learn_alpha: true}]}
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
    causes:
      subspace: {<<: *subspace, measure: geometry.subspace, alphas: [1.0], sizes: [40000], seeds: [1]}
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
        variants: *both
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
    generalized_gdm:
      triangles: &triangles
        topics: [[0.86, 0.08, 0.06], [0.08, 0.80, 0.12], [0.48, 0.12, 0.40]]
        size: 20000
        shown: 1500
        seed: 1
        cases:
          - {generalized: false, alpha: 0.05}
          - {generalized: false, alpha: 1.0}
          - {generalized: true, alpha: 1.0}
          - {generalized: true, alpha: 5.0}
      sweep:
        simplex: {n_points: 10000, n_dimensions: 500, n_vertices: 10, length: 1000}
        alphas: [0.1, 0.5, 1, 2, 5]
        seeds: {generalized_gdm: [1, 2, 3], generalized_gdm_free: [1, 2, 3], gdm: [1, 2, 3], gibbs: [1]}
    interactions:
      genetics: &genetics
        download: himmelstein.tar.xz
        n_sets: 100
        seed: 1
        methods: [mifm_1, mifm_alpha, fm, logistic, mlp, svm, forest, mifm, svm_narrow, vote, boosting]
      planted: &planted
        kinds: [binary, positive, centred]
        table: {n_rows: 3000, n_variables: 30, orders: [2, 3, 4]}
        settings: {}
        seeds: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
      retail: &retail
        favorita: true
        simulation: {n_stores: 6, n_years: 3}
        mifm: {}
        fm: {rank: 20, sweeps: 200}
        test_share: 0.2
        seed: 1
    multilevel:
      simulation: &multilevel_simulation
        data: &groups_data {n_groups: 2000, n_points: 50, n_dimensions: 10, n_clusters: 5, n_global_atoms: 6}
        model: &groups_model {n_clusters: 5, n_local_atoms: 5, n_global_atoms: 6, n_shared_atoms: 50}
        kinds: [free, shared, shapes]
        methods: &clusterings [free, shared, three_stage, means]
        seeds: [1, 2, 3]
      growth: &multilevel_growth
        data: *groups_data
        model: *groups_model
        sizes: [300, 1000, 3000]
        methods: [free, shared, three_stage]
        seed: 1
      speakers:
        corpus: un_countries
        n_topics: 20
        model: {n_clusters: 6, n_shared_atoms: 50}
        methods: *clusterings
        seeds: [1, 2]
      targets: {shapes_ari: {at_least: 0.95}, seconds: {at_most: 120}, growth: {at_most: 1.2}}
    graph_filters:
      planted: &planted_graph
        data: {n_samples: 2000, n_nodes: 30, n_edges: 60}
        n_test: 2000
        model: {}
        kinds: [diffusion, agreement]
        seeds: [1, 2, 3]
      digits: {model: {}, test_share: 0.3, split: 0, seeds: [1, 2, 3]}
      targets: {auc: {at_least: 0.9}, accuracy: {at_least: 0.95}, kept: {under: 0.3}, seconds: {under: 30}}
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
        passes: [2, 4, 9, 26]
      topic_model_kos: {<<: *duel, corpus: kos}
      topic_model_ap: {<<: *duel, corpus: ap}
      topic_model_un: &long_duel # On these two corpora, η = 0.01 is behind 0.1 at every sweep.
        <<: *duel
        corpus: un_recent
        sampler: {<<: *sampler, etas: [0.1], sweeps: [25, 50, 100, 150, 200, 300, 500, 1000]}
        seeds: [11]
      topic_model_allsides: {<<: *long_duel, corpus: allsides}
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
      topic_model_limits: &limits {measure: limits, corpus: allsides, seed: 11}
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
          [stackoverflow_true_text, search_snippets_true_text, tweet-original-order.txt, bbc_corpus.tsv, bills_subset.jsonl]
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
      steering: &steering
        measure: steering
        downloads: [allsides.tar.xz, gadarian.RData, stackoverflow_true_text, search_snippets_true_text, bills_subset.jsonl]
        first_year: 1790
        n_shuffles: 300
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
      file_to_report:
        topic_model:
          counting_speed_up: {at_least: 4}
          speed_up: {at_least: 10}
          help_seconds: {at_most: 0.5}
          few_seconds: {at_most: 6}
      steering:
        Random labels, sotu addresses: &calibrated {small_p_error: {at_most: 0.01}}
        Random labels by president, sotu addresses: *calibrated
        Random labels, sotu passages: *calibrated
        Random labels by president, sotu passages: *calibrated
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
        Updates, news: &steady
          {k_growth: {at_most: 0.1}, update_time: {at_most: 1.2}, update_size: {at_most: 1.2}, subject_topics: {at_least: 1}}
        Updates, tweets: *steady
        Many periods: {memory_ratio: {at_most: 10}}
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
      topic_model_un: &large_text
        topic_model:
          <<: &sound_k {k_spread: {at_most: 0.15}, nearest_pair: {at_most: 0.9}}
          equal_quality: {at_least: 75}
          equal_quality_at_least: {at_least: 75}
          patient_speed_up: {at_least: 100}
          patient_perplexity: {under: 1}
          speed_up: {at_least: 25}
          perplexity_to_rival: {at_most: 1.01}
          npmi_over_rival: {at_least: -0.01}
          diversity_over_rival: {at_least: 0}
      topic_model_allsides: *large_text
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
        sddm: {gigabytes: {at_most: 2}, time_ratio: {at_most: 12}}
      mifm:
        mifm: {seconds: {at_most: 3}, rows_ratio: {at_most: 12}}
        Favorita: &against_rivals {error_to_linear: {at_most: 1}, error_to_boosting: {at_most: 1.05}}
        Abalone: *against_rivals
        Friedman's first function: &with_truth {<<: *against_rivals, named: {at_least: 1}}
        Genetics, 5-way: *with_truth
        Genetics, 5-way, no low orders: {<<: *with_truth, accuracy: {at_least: 0.649}}

  quick:
    seeds: [1]
    geometry:
      <<: *geometry
      coverage: {<<: *coverage, trials: 10}
      subspace: {<<: *subspace, sizes: [300, 1000, 3000], seeds: [1, 2]}
      consistency: {<<: *consistency, sizes: [100, 1000, 10000, 100000], seeds: [1, 2]}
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
    news: &quick_news
      corpus: sotu
      methods: *news
      variants:
        gibbs: [{n_topics: 30, learn_alpha: true}]
        hdp: [{initial_k: 30, alpha: 10.0}]
      themes:
        Schools: [education, schools, children, teachers]
        Treasury: [treasury, revenue, expenditures, receipts]
        Treaties: [treaty, britain, minister, convention]
        Defence: [military, forces, defense, soviet]
        Courts: [law, courts, court, justice]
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
          variants: {sdm: *both, dtm: [&brief_dtm {n_topics: 3, em_min_iter: 1, em_max_iter: 1}]}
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
    causes: &quick_causes
      corpus_size: *size_cones
      news: {<<: *news_causes, corpus: sotu_slice, methods: {cosac: [{}], gibbs: [{n_topics: 10, sweeps: 30}]}}
      shards: {<<: *shards, corpus: sotu, cuts: [{join: 2, every: 1}, {join: 4, every: 1}]}
      simulated_shards:
        {<<: *simulated_shards, stream: {n_periods: 2, n_groups: 3, gamma0: 5.0, n_words: 500}, sizes: [100, 400]}
    generalized_gdm: &quick_generalized
      triangles: *triangles
      sweep:
        simplex: {n_points: 2000, n_dimensions: 100, n_vertices: 4, length: 300}
        alphas: [0.1, 1, 5]
        seeds: {generalized_gdm: [1, 2], generalized_gdm_free: [1, 2], gdm: [1, 2], gibbs: [1]}
    interactions: &quick_interactions
      genetics: {<<: *genetics, download: null, n_sets: 1}
      planted: {<<: *planted, kinds: [binary], table: {n_rows: 1500, n_variables: 10, orders: [2, 3, 4]}, seeds: [1, 2]}
      retail: {<<: *retail, favorita: false, mifm: {rank: 5}}
    multilevel:
      simulation: &small_simulation
        <<: *multilevel_simulation
        data: &few_groups {<<: *groups_data, n_groups: 45, n_clusters: 3}
        model: &few_clusters {<<: *groups_model, n_clusters: 3, n_init: 2}
        seeds: [1]
      growth: &small_growth {<<: *multilevel_growth, data: *few_groups, model: *few_clusters, sizes: [25, 50, 100]}
      speakers: &presidents
        corpus: sotu_presidents
        n_topics: 10
        model: {n_clusters: 3, n_shared_atoms: 20}
        methods: *clusterings
        seeds: [1]
    graph_filters:
      planted: &small_graph
        <<: *planted_graph
        data: {n_samples: 1000, n_nodes: 15, n_edges: 25}
        model: {n_steps: 500, n_init: 2}
        seeds: [1]
      digits: &brief_digits {model: {n_steps: 500, n_init: 1}, test_share: 0.3, split: 0, seeds: [1]}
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
      sdm_dtm: {<<: *years_race, corpus: sotu_subset, methods: {sdm: {}, sdm_published: {}, dtm: *brief_dtm}, rival: dtm}
      sdm_burst: {<<: *burst, n_documents: 60000, seeds: [11]}
      sddm_cluster: {<<: *cluster, stream: {n_periods: 10, n_groups: 2, gamma0: 8.0, n_words: 2000}, n_documents: 1000}
      labels: &simulated_labels
        measure: labels
        simulation: {n_documents: 4000, n_words: 1000, n_topics: 10, length: 8, alpha: 0.02, eta: 0.02}
        methods: *by_words
        seeds: [11, 12, 13]
        multiples: [0.5, 1, 2, 10]
      file_to_report: &short_file {<<: *file_to_report, download: null, repeats: 1, first_run: false}
      steering: &short_steering {<<: *steering, downloads: [], first_year: 1946, n_shuffles: 30, n_runs: 10, seeds: [11]}
      trends: &short_trends
        <<: *trends
        corpus: sotu
        downloads: []
        n_speeches: 60
        subjects: [vietnam, iraq, soviet]
        periods: {n_periods: 5, size: 200, n_words: 1000, n_topics: 10}
      file_growth: &short_growth {<<: *file_growth, simulation: {n_documents: 100000, length: 20, eta: 0.01}, dask_parts: 0}

  smoke:
    seeds: [1]
    geometry:
      <<: *geometry
      iterations: {<<: *iterations, n_documents: 3000, n_words: 500}
      coverage: {<<: *coverage, size: 5000, trials: 3}
      subspace: {<<: *subspace, n_words: 300, n_topics: 5, sizes: [300, 3000], seeds: [1]}
      consistency: {<<: *consistency, sizes: [100, 1000, 30000], seeds: [1]}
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
    news:
      <<: *quick_news
      corpus: sotu_slice
    streaming: *quick_streaming
    causes: *quick_causes
    generalized_gdm: *quick_generalized
    interactions:
      <<: *quick_interactions
      genetics: {<<: *genetics, download: null, n_sets: 1, methods: [mifm_1, fm, forest, mifm]}
    multilevel:
      simulation: {<<: *small_simulation, kinds: [shapes]}
      growth: {<<: *small_growth, sizes: [10, 20]}
      speakers: {<<: *presidents, model: {n_clusters: 3, n_shared_atoms: 10, n_init: 1}}
    graph_filters:
      planted: {<<: *small_graph, kinds: [diffusion], model: {n_steps: 200, n_init: 1}}
      digits: *brief_digits
    benchmarks:
      <<: *quick_benchmarks
      topic_model_nmf: {<<: *nmf_race, seeds: [11], simulation: *tiny}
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
      steering: {<<: *short_steering, first_year: 1990, n_shuffles: 3, n_runs: 2}
      trends:
        <<: *short_trends
        corpus: sotu_slice
        n_documents: 2000
        n_speeches: 20
        n_shuffles: 3
        subjects: [iraq]
        updates: {n_first: 500, n_updates: 3, size: 60, n_new: 40}
        periods: {n_periods: 2, size: 100, n_words: 300, n_topics: 5}
      file_growth: {<<: *short_growth, simulation: *tiny}
