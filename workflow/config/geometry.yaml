# The illustrations of GDM and CoSAC, and the simulations that check their theory.

studies:
  geometry.pictures: {revision: 1, uses: [cosac, gdm]}
  geometry.iterations: {revision: 1, uses: [cosac, simulation]}
  geometry.coverage: {revision: 1, uses: [cosac]}
  geometry.subspace: {revision: 1, uses: [gdm, simulation]}
  geometry.consistency: {revision: 1, uses: [cosac, gdm, scoring]}
  geometry.ablation: {revision: 1, uses: [cosac, simulation]}

scales:
  full:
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

  quick:
    geometry:
      <<: *geometry
      coverage: {<<: *coverage, trials: 10}
      subspace: {<<: *subspace, sizes: [300, 1000, 3000], seeds: [1, 2]}
      consistency: {<<: *consistency, sizes: [100, 1000, 10000, 100000], seeds: [1, 2]}

  smoke:
    geometry:
      <<: *geometry
      iterations: {<<: *iterations, n_documents: 3000, n_words: 500}
      coverage: {<<: *coverage, size: 5000, trials: 3}
      subspace: {<<: *subspace, n_words: 300, n_topics: 5, sizes: [300, 3000], seeds: [1]}
      consistency: {<<: *consistency, sizes: [100, 1000, 30000], seeds: [1]}
