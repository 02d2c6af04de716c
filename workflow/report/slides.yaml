# The gallery: the talk's slides in order, by section. Only the talk's text is at hand, not its images.
#   published  what the slide says of its picture or result, and nothing more
#   figures    ours, each under the caption of the same name in this folder
#   tables     pages of ours, which hold the talk's numbers too; each is quoted as far as the heading `until`
#   claims     phrases that pick rows of claims.csv
# A slide with neither figures, tables nor claims has no counterpart.
Introduction:
  - slide: "Research summary: clustering grouped data"
    published: Clustering grouped data using optimal transport (Ho et al., 2017) is named, with no result.
    figures: [multilevel_simulation, multilevel_time, multilevel_speakers]
    claims: [clusters grouped data]
  - slide: "Research summary: neural networks on graphs"
    published: >-
      Joint learning of a network's parameters and its graph's adjacency matrix (Yurochkin et al., 2018b) is named,
      with no result.
    figures: [planted_graph, planted_graph_scores, digits_graph]
    claims: [learnt jointly]
  - slide: Unsupervised learning; Bayesian approach; Graphical models
    published: Slides with no text and no result.
  - slide: Geometry of Bayesian
    published: A slide with no text. The next section develops the idea for LDA.
    figures: [polytope]

Geometric Latent Dirichlet Allocation:
  - slide: "LDA: data generation; LDA without z"
    published: The generative process, with no result. `polytopic.simulate.simulate_lda` draws from it.
  - slide: Geometric perspective of LDA
    published: >-
      Five slides build up the topic polytope B = Conv(β₁, …, β_K), a document's barycentric and Cartesian
      coordinates, and the observed normalised documents.
    figures: [polytope]
  - slide: Geometric Surrogate Loss to the Likelihood
    published: >-
      The sum of squared distances to the polytope stands in for the likelihood, and projection onto it gives a new
      document's proportions.
    claims: [surrogate for the likelihood, Projection onto the polytope]

Inferring latent geometry:
  - slide: "Step 1: weighted k-means"
    published: >-
      A picture, and a proposition: optimal weighted k-means centroids span the subspace of the weighted low-rank
      approximation, under mild relaxations.
    figures: [gdm_steps, subspace]
    claims: [low-rank subspace]
  - slide: "Step 2: geometric correction"
    published: >-
      Pictures of the correction, and a theorem: on samples from the true polytope, GDM is consistent if that is
      equilateral or α → 0.
    figures: [gdm_steps, consistency]
    claims: [GDM is consistent]
  - slide: A Cone of light
    published: Two slides with no text, which introduce the cones.
    figures: [first_cone]
  - slide: "Conic Scan-and-Cover (CoSAC): Cones"
    published: The scan's pseudo-code, and the figure "Incomplete coverage using cones".
    figures: [cones_and_sphere]
  - slide: Coverage with Cones
    published: "A proposition: for ω in (ω₁, ω₂), cones alone cover the polytope, each with exactly one vertex."
    figures: [coverage]
    claims: [Cones with ω in, right angles or wider]
  - slide: "Conic Scan-and-Cover (CoSAC): Cones and Sphere"
    published: The figure "Complete coverage using cones and sphere".
    figures: [cones_and_sphere]
    claims: [a sphere completes the cover]
  - slide: Coverage with Cones and Sphere
    published: >-
      A proposition: with a sphere, cones from ω₃ < ω₁ suffice. A theorem: as M → ∞, the distance to the true topics
      goes to 0 and their number is found, almost surely.
    figures: [consistency]
    claims: [narrower cones suffice, as the sphere grows, their number are consistent]
  - slide: Conic Scan-and-Cover (CoSAC) at work
    published: >-
      Iterations 1, 26 and 30 at α = 0.1, η = 0.1, V = 2,000, K = 30, M = 15,000. Red is in the cone, blue is still
      active, and yellow is inside the sphere.
    figures: [cosac_iterations]
    claims: [the scan ends after K cones]
  - slide: "Conic Scan-and-Cover (CoSAC): Outliers"
    published: >-
      A picture, and a proposition: for ω in (ω_λ, ω₂), each topic's cone holds at least a share λ of the documents.
      Smaller cones are ignored; λ = 0.001 is recommended.
    figures: [mean_shift_and_outliers]
    claims: [Cones wider than, removes the outliers]
  - slide: "Conic Scan-and-Cover (CoSAC): Mean-Shifting"
    published: Mean shift reduces the variance of a topic's direction. The picture above shows ours.
    claims: [Mean shift steadies]
  - slide: CoSAC for Anchor words
    published: CoSAC finds the anchor words, and RecoverKL learns the topics from them.
    claims: [anchor words]

Experimental results:
  - slide: "Simulations: document length"
    published: Plotted at α = 0.1, η = 0.1, V = 2,000, K = 15, M = 30,000. The text gives no values.
    figures: [document_length]
    claims: [every document length]
  - slide: "Simulations: number of topics"
    published: Plotted at α = 0.1, η = 0.1, V = 2,000, M = 5,000, N = 500. The text gives no values.
    figures: [number_of_topics]
    claims: [every number of topics]
  - slide: New York Times results
    published: The table's columns in italics.
    figures: [gaps_against_size]
    tables: [news]
    claims: ["On news,"]
  - slide: New York Times topics
    published: Five chosen topics, under "Published" below.
    tables: [news_topics]
    until: Every topic
    claims: [news topics are readable]

Modeling latent geometry:
  - slide: Topics evolve
    published: The topic "Theoretical Physics" of a dynamic topic model on *Science*, from Blei and Lafferty (2006).
    figures: [dtm_topic]
  - slide: Online learning
    published: About 240,000 tweets arrive every 30 seconds.
    claims: [stream of tweets]
  - slide: "Streaming Dynamic Matching: Early Journal Content"
    published: SDM against DTM, under "Published" below.
    figures: [sdm_against_size]
    tables: [streaming_years]
    claims: [DTM]
  - slide: "Streaming Dynamic Matching: a topic's words"
    published: The dynamics of the top 15 words of the topic "epidemics".
    figures: [health_topic, health_topic_ours, planted_theme]
    claims: [minor topic]
  - slide: Geometry evolves
    published: Pictures labelled "ICML 2017" and "ICML 2018".
    figures: [polytopes_over_time]
  - slide: Topic polytope dynamics on sphere
    published: Four slides with no text.
    figures: [drift_on_sphere]
  - slide: "Dynamic Beta process: Global topics; Local topics"
    published: >-
      Global topics of popularity qᵢ walk on the sphere by von Mises–Fisher steps. A period holds each with chance qᵢ,
      and measures it with noise.
    figures: [beta_process]
  - slide: "Inference: Matching problem; Streaming Dynamic Matching"
    published: Four slides with no text, then the matching of local to global topics by the Hungarian algorithm.
    figures: [matching_over_time]
    claims: [which topic is which]
  - slide: Distributed Matching
    published: Four slides with no text.
    figures: [matching_across_groups]
  - slide: Streaming Dynamic Distributed Matching
    published: SDM, DM and SDDM on 3 million Wikipedia articles, under "Published" below.
    figures: [shard_size]
    tables: [streaming_groups, streaming_scale]
    claims: [SDDM]

Ongoing work:
  - slide: Generalized GDM
    published: >-
      Four pictures: GDM with a small α or an equilateral simplex; GDM at α = 1 on a skewed simplex, which violates its
      assumptions; the new approach for any α and any simplex; and the same at α = 5.
    figures: [generalized_triangles, error_against_alpha]
    claims: [skewed simplex, any α and any simplex]

Modeling interactions:
  - slide: Hypergraph of Interactions example
    published: "Two interactions and their incidence matrix: Season × Product ID × Color, and Product ID × City."
    figures: [hypergraph]
  - slide: "MiFM: Multi-way interacting Factorization Machine"
    published: A factorization machine whose interactions, of unbounded order, are the edges of that hypergraph.
    figures: [planted_interactions]
    claims: [interactions of any order]
  - slide: "Real Data Application: Retail"
    published: Coefficients of city × store × day of week × week of year, for a store in Merignac and one in Perols.
    figures: [retail]
    claims: [retail sales]
  - slide: "Real Data Application: Genetics"
    published: The table's columns headed "Published".
    tables: [genetics]
    claims: [epistasis, as accurate as a random forest]

Slides after the references:
  - slide: "Simulations: corpora size"
    published: Plotted at α = 0.1, η = 0.1, V = 2,000, K = 15, N = 500. The text gives no values.
    figures: [corpus_size]
    claims: [every corpus size]
  - slide: "Simulations: run-time"
    published: A slide with no text.
    figures: [run_time]
    claims: [far faster than sampling, sooner than Gibbs]
