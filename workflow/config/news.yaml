# The talk's New York Times tables.

scales:
  full:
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

  quick:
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

  smoke:
    news:
      <<: *quick_news
      corpus: sotu_slice
