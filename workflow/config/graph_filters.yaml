# UPS on a planted graph and on digits.

studies:
  graph_filters.planted: {revision: 1, uses: [ups, simulation]}
  graph_filters.digits: {revision: 1, uses: [ups, logistic, mlp]}

scales:
  full:
    graph_filters:
      planted: &planted_graph
        data: {n_samples: 2000, n_nodes: 30, n_edges: 60}
        n_test: 2000
        model: {}
        kinds: [diffusion, agreement]
        seeds: [1, 2, 3]
      digits: {model: {}, test_share: 0.3, split: 0, seeds: [1, 2, 3]}
      targets: {auc: {at_least: 0.9}, accuracy: {at_least: 0.95}, kept: {under: 0.3}, seconds: {under: 30}}

  quick:
    graph_filters:
      planted: &small_graph
        <<: *planted_graph
        data: {n_samples: 1000, n_nodes: 15, n_edges: 25}
        model: {n_steps: 500, n_init: 2}
        seeds: [1]
      digits: &brief_digits {model: {n_steps: 500, n_init: 1}, test_share: 0.3, split: 0, seeds: [1]}

  smoke:
    graph_filters:
      planted: {<<: *small_graph, kinds: [diffusion], model: {n_steps: 200, n_init: 1}}
      digits: *brief_digits
