# The downloads, the corpora that are read from them, and the simulated corpora.

downloads:
  allsides.tar.xz:
    url: https://github.com/ramybaly/Article-Bias-Prediction/archive/ced8111a720948e6a410e52031ace99c4e53f096.tar.gz
    members: data/jsons/*.json
    sha256: b6662af50ab9fef8a7d853468ff095c744aacbb64677f1ec4c451ec44ccf6fa7
  ungdc.tar.xz:
    url: https://github.com/jradius/un-general-debates/archive/d1f2d6f54e0e5b61a2b1639b6a664a4b07ca4382.tar.gz
    members: data/UNGDC_1946-2022/TXT/*/[A-Z]*_*_????.txt
    sha256: 4ed99822bae67a96ab377ea8f130fba92a2d66e36a84a79b4cd4f583b80eb1e3
  himmelstein.tar.xz:
    url: https://raw.githubusercontent.com/greenelab/model-free-data/a52edfde6aeeb4b74fa673c713d5b164b96c3bbe
    parts:
      "data/fiveway/best-datasets/best{}.tsv": [201, 300]
      "data/fivewayNoLow/best-datasets/best{}.tsv": [1201, 1300]
    members: data/*/best-datasets/*.tsv
    sha256: 37b439d857d0e98153022a105bb5d39e369b86cff8587005b4e0be1f99194267
  abalone.data:
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/abalone/abalone.data
    sha256: de37cdcdcaaa50c309d514f248f7c2302a5f1f88c168905eba23fe2fbc78449f
  docword.kos.txt.gz:
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/bag-of-words/docword.kos.txt.gz
    sha256: 6439c39f2fccb4876563e4b4c9628974d8ccbeada43d661292a5024911389e30
  vocab.kos.txt:
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/bag-of-words/vocab.kos.txt
    sha256: 623b7b969793b32c4ea7d1ae8cd2e9ed99038bf51628f33f52349f9485aeab8e
  ap.tgz:
    url: https://github.com/blei-lab/lda-c/raw/master/example/ap.tgz
    sha256: 92cbe192631874708540db11969211363cf2f5c0a56b2897e0229925e5d4f2a3
  stackoverflow_true_text:
    url: https://raw.githubusercontent.com/rashadulrakib/short-text-clustering-enhancement/f363b66e6fd51f9dd1db679d2a9ce55538ab9868/data/stackoverflow/stackoverflow_true_text
    sha256: e683a764d1c05828ee13828695fb273c3d61991b853af716da383061356e9ff5
  search_snippets_true_text:
    url: https://raw.githubusercontent.com/rashadulrakib/short-text-clustering-enhancement/f363b66e6fd51f9dd1db679d2a9ce55538ab9868/data/search_snippets/search_snippets_true_text
    sha256: e39dbcb5d956c2a34d1a68727c18b05646dfd4921857f7f61beccf6481e94787
  tweet-original-order.txt:
    url: https://raw.githubusercontent.com/rashadulrakib/short-text-clustering-enhancement/f363b66e6fd51f9dd1db679d2a9ce55538ab9868/data/tweet-original-order.txt
    sha256: bd63058a56d4b2ff35eca50db6fdbdf51d4dbc222e16604cbcaad813c2831479
  bbc_corpus.tsv:
    url: https://raw.githubusercontent.com/MIND-Lab/OCTIS/8f9a0ac5a12e3b72ecd77dcba4f181c77e4595f1/preprocessed_datasets/BBC_News/corpus.tsv
    sha256: f76c715babb4b1decbe0d929454d1f2fd902c67d118cecaf7fbf39f1b376c624
  bills_subset.jsonl:
    url: https://raw.githubusercontent.com/chtmp223/topicGPT/e6499ef7f3db8bba2bcff30e4d636b11d2acc97d/data/input/bills_subset.jsonl
    sha256: 8685cd9e1d33fad93fbc8bbbd79f99c63e0a84e7e3780b103aeaef2dfca33b62
  banking77_train.csv:
    url: https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data/train.csv
    sha256: b06e26ac675513959a63135f11b94ea7786ed02da65db93a5650d8838cbc664b
  gadarian.RData:
    url: https://raw.githubusercontent.com/bstewart/stm/87fe168cb3a83cfd690343dadc95478991ad76f5/data/gadarian.RData
    sha256: 2de41e3a623a43a70756932aed5b7467013e02ac5f0d7e29dc8b3ff215faacbd
  # UCI publishes no digest of these two. The reader checks the body against its header and the vocabulary.
  docword.nytimes.txt.gz:
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/bag-of-words/docword.nytimes.txt.gz
    bytes: 234225967
  vocab.nytimes.txt:
    url: https://archive.ics.uci.edu/ml/machine-learning-databases/bag-of-words/vocab.nytimes.txt
    lines: 102660

# Kaggle needs an account, so users supply these. The digests are of the copies behind the committed run.
favorita_files:
  transactions.csv: e116384a6981af74932832436aa2f6a43121f77ca81accc44e3a5160158ca03c
  stores.csv: af503b2bce11d7906d249f81cc0598f10e2addcc9f6c59aa2d95c9f2652c296b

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
  ap:
    label: Associated Press articles
    reader: ap:articles
    files: [ap.tgz]
  sotu:
    label: State of the Union passages
    reader: sotu:passages
    settings: {passage_length: 300, first_year: 1790, years_per_period: 30}
  sotu_slice:
    label: State of the Union passages since 1970
    reader: sotu:passages
    settings: {passage_length: 300, first_year: 1970, years_per_period: 20}
  sotu_subset:
    label: The longest State of the Union passages since 1900
    reader: sotu:passages
    settings: {passage_length: 300, first_year: 1900, years_per_period: 50, max_documents: 300, n_words: 100, min_length: 5}
  un:
    label: UN General Debate passages
    reader: un:passages
    files: [ungdc.tar.xz]
    settings: &un {passage_length: 300, first_year: 1946, n_words: 4500}
  un_recent:
    label: UN General Debate passages of the last 40 years
    reader: un:passages
    files: [ungdc.tar.xz]
    settings: {<<: *un, first_year: 1983}
  un_subset: # As much as gensim's DTM finishes in about half an hour.
    label: A subset of the UN General Debate passages
    reader: un:passages
    files: [ungdc.tar.xz]
    settings: &un_subset {<<: *un, first_year: 2019, max_documents: 1100, n_words: 450, min_length: 25}
  un_smaller:
    label: A smaller subset of the UN General Debate passages
    reader: un:passages
    files: [ungdc.tar.xz]
    settings: {<<: *un_subset, max_documents: 300}
  un_larger:
    label: A larger subset of the UN General Debate passages
    reader: un:passages
    files: [ungdc.tar.xz]
    settings: {<<: *un_subset, max_documents: 1700}
  un_four_years:
    label: UN General Debate passages since 2019
    reader: un:passages
    files: [ungdc.tar.xz]
    settings: {<<: *un_subset, max_documents: 130000}
  un_sample: # Small enough for a benchmark to refit DTM.
    label: A small sample of the UN General Debate passages
    reader: un:passages
    files: [ungdc.tar.xz]
    settings: {<<: *un, first_year: 2020, max_documents: 450, n_words: 200, min_length: 15}
  un_countries:
    label: UN General Debate passages of the last 40 years, by country
    reader: un:countries
    files: [ungdc.tar.xz]
    settings: {<<: *un, first_year: 1983}
  allsides_command: # Raise the revisions of the two `_command` corpora when the text rules change their counts.
    label: AllSides news articles, as `polytopic fit` counts them
    reader: allsides:as_the_command
    files: [allsides.tar.xz]
    revision: 1
  un_command:
    label: UN General Debate speeches of the last 40 years, as `polytopic fit` cuts and counts them
    reader: un:as_the_command
    files: [ungdc.tar.xz]
    settings: {first_year: 1983}
    revision: 1
  sotu_presidents:
    label: State of the Union passages since 1945, by president
    reader: sotu:presidents
    settings: {passage_length: 300, first_year: 1945, years_per_period: 20}

# The rules that turn any of those into training and test counts.
preparation:
  revision: 1
  n_words: 5320
  max_documents: 130000
  min_length: 50
  max_document_share: 0.5
  test_share: 0.1
  seed: 0

# The talk's fixed settings; a sweep changes one of them.
simulation: {revision: 1, n_documents: 5000, n_words: 2000, n_topics: 15, length: 500, alpha: 0.1, eta: 0.1, n_test: 1000}
