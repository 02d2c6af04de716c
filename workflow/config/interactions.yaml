# MiFM on genetics, planted interactions and retail sales.

studies:
  interactions.genetics: {revision: 1}
  interactions.planted: {revision: 3, uses: [mifm, simulation]}
  interactions.retail: {revision: 1, uses: [mifm, fm]}

scales:
  full:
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

  quick:
    interactions: &quick_interactions
      genetics: {<<: *genetics, download: null, n_sets: 1}
      planted: {<<: *planted, kinds: [binary], table: {n_rows: 1500, n_variables: 10, orders: [2, 3, 4]}, seeds: [1, 2]}
      retail: {<<: *retail, favorita: false, mifm: {rank: 5}}

  smoke:
    interactions:
      <<: *quick_interactions
      genetics: {<<: *genetics, download: null, n_sets: 1, methods: [mifm_1, fm, forest, mifm]}
