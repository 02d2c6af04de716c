# The methods that the studies compare, and how they are scored.

# The one evaluator: polytopic.metrics and experiments.score.
scoring: {revision: 1}

# The versions that the baselines' stored runs stand for. Changing one reruns its baselines.
libraries: {gensim: 4.4.0, myfm: 0.4.0, onnxruntime: 1.32.0, scikit-learn: 1.9.1, tomotopy: 0.14.0, topica: 0.62.0}

# Raise a `revision` when an edit changes results: that reruns the method, and whatever `uses` it.
# On simulations the Bayesian baselines get the true priors.
methods:
  topic_model:
    label: TopicModel (ours)
    revision: 4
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
    settings: {estimator: SDM, concentrations: published, max_popularity: 10, crowded_at: 250}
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
    revision: 2
    uses: [sdm, topic_model]
    adapter: matched:refined
    dated: true
    settings: {estimator: SDM}
  sddm_topic_model:
    label: SDDM with TopicModel (ours)
    revision: 2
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
    revision: 2
    library: onnxruntime
    adapter: labelling:embeddings
    settings: {model: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41, n_init: 3}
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

# The seeds with which each method is fitted in `simulations`, `news` and the tables of `streaming`.
scales:
  full: {seeds: [1, 2, 3]}
  quick: {seeds: [1]}
  smoke: {seeds: [1]}
