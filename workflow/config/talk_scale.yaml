# The talk's three large corpora, at their own sizes, as semi-synthetic text that is modelled on the real stand-ins.
# Each `template` has more topics than the Gibbs baseline is told, as real text has.

studies:
  talk_scale.tables: {revision: 1, uses: [scoring, simulation]}
  talk_scale.groups: {revision: 1, uses: [sdm, dm, sddm, scoring, simulation]}

scales:
  full:
    talk_scale:
      news: &news
        measure: talk_scale.tables
        corpus: allsides
        template: &template {n_topics: 200, sweeps: 100, eta: 0.1, seed: 1}
        every: [4, 1]
        sizes: [130000]
        methods: {csc_recover_kl: [{}], cosac: [{}], gibbs: [{n_topics: 80, learn_alpha: true}]}
        seed: 1
      years: &years
        <<: *news
        corpus: un_recent
        template: {<<: *template, n_topics: 150}
        sizes: [400000]
        methods:
          sdm: &both [{concentrations: published, max_popularity: 10, crowded_at: 250}, {}] # As in streaming.yaml.
          gibbs: [{n_topics: 100, learn_alpha: true, sweeps: 100}]
        theme: {document_share: 0.01, own_share: 0.4, n_lasting: 5, n_waves: 40}
        seed_words: [health, disease, diseases, aids, hiv, pandemic, epidemic, malaria]
      groups: &groups
        measure: talk_scale.groups
        corpus: un
        template: {<<: *template, n_topics: 150}
        sizes: [500000, 3000000]
        test_every: 6
        variants: *both
        n_workers: 20
        seed: 1

  # Far below the talk's sizes, so no claim is judged on these.
  quick:
    talk_scale: &quick_talk_scale
      news:
        <<: [&small {corpus: sotu_slice, template: {<<: *template, n_topics: 20, sweeps: 30}, sizes: [2000]}, *news]
        every: [1]
        methods: {csc_recover_kl: [{}], cosac: [{}], gibbs: &brief [{n_topics: 10, sweeps: 30}]}
      years: {<<: [*small, *years], every: [1], methods: {sdm: *both, gibbs: *brief}}
      groups: {<<: [*small, *groups]}

  smoke:
    talk_scale: *quick_talk_scale
