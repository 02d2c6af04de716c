# Generalized GDM on skewed simplices.

studies:
  generalized.triangles: {revision: 1, uses: [gdm, generalized_gdm, scoring]}
  generalized.sweep: {revision: 1, uses: [simulation, scoring]}

scales:
  full:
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

  quick:
    generalized_gdm: &quick_generalized
      triangles: *triangles
      sweep:
        simplex: {n_points: 2000, n_dimensions: 100, n_vertices: 4, length: 300}
        alphas: [0.1, 1, 5]
        seeds: {generalized_gdm: [1, 2], generalized_gdm_free: [1, 2], gdm: [1, 2], gibbs: [1]}

  smoke:
    generalized_gdm: *quick_generalized
