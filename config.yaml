# Every size, seed, method and corpus. workflow/schemas/config.schema.yaml describes each key.
scale: quick
news: null # a key of `corpora`, to replace the scale's own news corpus
data_mirror: null # a folder of the files under `downloads`; POLYTOPIC_DATA_MIRROR does the same

downloads:
  allsides.tar.xz:
    url: https://github.com/ramybaly/Article-Bias-Prediction/archive/ced8111a720948e6a410e52031ace99c4e53f096.tar.gz
    members: data/jsons/*.json
    sha256: b6662af50ab9fef8a7d853468ff095c744aacbb64677f1ec4c451ec44ccf6fa7
  docword.kos.txt.gz:
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/bag-of-words/docword.kos.txt.gz
    sha256: 6439c39f2fccb4876563e4b4c9628974d8ccbeada43d661292a5024911389e30
  vocab.kos.txt:
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/bag-of-words/vocab.kos.txt
    sha256: 623b7b969793b32c4ea7d1ae8cd2e9ed99038bf51628f33f52349f9485aeab8e
  # UCI publishes no digest of these two. The reader checks the body against its header and the vocabulary.
  docword.nytimes.txt.gz:
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/bag-of-words/docword.nytimes.txt.gz
    bytes: 234225967
  vocab.nytimes.txt:
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/bag-of-words/vocab.nytimes.txt
    lines: 102660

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
  sotu:
    label: State of the Union passages
    reader: sotu:passages
    settings: {passage_length: 300, first_year: 1790}
  sotu_slice:
    label: State of the Union passages since 1970
    reader: sotu:passages
    settings: {passage_length: 300, first_year: 1970}

# The rules that turn any of those into training and test counts.
preparation:
  n_words: 5320
  max_documents: 130000
  min_length: 50
  max_document_share: 0.5
  test_share: 0.1
  seed: 0

# The talk's fixed settings; a sweep changes one of them.
simulation: {n_documents: 5000, n_words: 2000, n_topics: 15, length: 500, alpha: 0.1, eta: 0.1, n_test: 1000}

# On simulations the Bayesian baselines get the true priors.
methods:
  cosac:
    label: CoSAC
    adapter: geometric:cosac
    colour: "#d62728"
    marker: o
  csc_recover_kl:
    label: cscRecoverKL
    adapter: geometric:recover_kl
    colour: "#e69f00"
    marker: s
  gdm:
    label: GDM
    adapter: geometric:gdm
    told_k: true
    colour: "#cc79a7"
    marker: D
  recover_kl:
    label: RecoverKL
    adapter: geometric:recover_kl
    told_k: true
    colour: "#8c564b"
    marker: P
  gibbs:
    label: LDA Gibbs
    adapter: gibbs:lda
    told_k: true
    settings: {sweeps: 200, alpha: 0.1, eta: 0.1, learn_alpha: false}
    colour: "#0059a8"
    marker: ^
  online_lda:
    label: Online variational LDA
    adapter: factorisations:online_lda
    told_k: true
    settings: {visits: 50000, max_passes: 30, batch_size: 512, doc_topic_prior: 0.1, topic_word_prior: 0.1}
    colour: "#56b4e9"
    marker: v
  nmf:
    label: NMF
    adapter: factorisations:nmf
    told_k: true
    settings: {init: nndsvda, max_iter: 500}
    colour: "#009e73"
    marker: X
  hdp:
    label: HDP Gibbs
    adapter: gibbs:hdp
    settings: {sweeps: 100, initial_k: 30, alpha: 1.5, gamma: 1.0, eta: 0.1}
    colour: "#555555"
    marker: h
  frequencies:
    label: Word frequencies
    adapter: factorisations:word_frequencies
    colour: "#999999"
    marker: _

scales:
  full:
    seeds: [1, 2, 3]
    simulations:
      document_length:
        fixed: {n_documents: 30000}
        vary: {length: [25, 50, 100, 200, 300]}
        methods: &compared [cosac, csc_recover_kl, gdm, recover_kl, gibbs, online_lda, nmf]
      number_of_topics:
        vary: {n_topics: [5, 10, 20, 30, 40, 50]}
        methods: *compared
      corpus_size:
        vary: {n_documents: [100, 300, 1000, 3000, 10000, 30000]}
        methods: &timed [cosac, csc_recover_kl, gdm, recover_kl, gibbs, online_lda, nmf, hdp]
      time_and_error:
        vary: {n_documents: [5000]}
        methods: *timed
        variants:
          gibbs: [{sweeps: 10}, {sweeps: 25}, {sweeps: 50}, {sweeps: 100}, {sweeps: 200}, {sweeps: 400}]
    news:
      corpus: allsides
      methods: &news [csc_recover_kl, hdp, gibbs, cosac, frequencies]
      variants:
        gibbs: [{n_topics: 80, learn_alpha: true}]
        hdp: [{initial_k: 100, alpha: 10.0}]
