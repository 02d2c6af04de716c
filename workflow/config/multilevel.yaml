# Multilevel Wasserstein means.

studies:
  multilevel.simulation: {revision: 1, uses: [multilevel, simulation]}
  multilevel.growth: {revision: 1, uses: [multilevel, simulation]}
  multilevel.speakers: {revision: 1, uses: [multilevel, topic_model]}

scales:
  full:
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

  quick:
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

  smoke:
    multilevel:
      simulation: {<<: *small_simulation, kinds: [shapes]}
      growth: {<<: *small_growth, sizes: [10, 20]}
      speakers: {<<: *presidents, model: {n_clusters: 3, n_shared_atoms: 10, n_init: 1}}
