$schema: https://json-schema.org/draft/2020-12/schema
description: The configuration of the polytopic workflow, once config.yaml and workflow/config/*.yaml are merged.
type: object
additionalProperties: false
required:
  [scale, news, data_mirror, favorita, tuning, downloads, favorita_files, corpora, preparation, simulation, scoring,
   libraries, methods, studies, scales]
properties:
  scale: {description: Which of `scales` to run., enum: [smoke, quick, full]}
  news: {description: A key of `corpora`; null for the scale's own., type: [string, "null"]}
  data_mirror: {description: A folder that is tried before each public address., type: [string, "null"]}
  favorita: {description: A folder that holds `favorita_files`., type: [string, "null"]}
  tuning: {description: Whether to score on the validation part of each real corpus., type: boolean}
  favorita_files:
    description: By name, the SHA-256 to assume when the folder is not supplied, so that a stored run is still found.
    type: object
    additionalProperties: {type: string}
  downloads:
    description: By file name, as in the mirror. Each is checked against its pin before it is kept.
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      required: [url]
      anyOf: [{required: [sha256]}, {required: [bytes]}, {required: [lines]}]
      properties:
        url: {type: string}
        sha256: {type: string, pattern: "^[0-9a-f]{64}$"}
        parts:
          description: For an archive that is gathered from single files under `url`, their paths and number ranges.
          type: object
          additionalProperties: {type: array, minItems: 2, maxItems: 2, items: {type: integer}}
        members: {description: "For an archive: `sha256` covers the members that match this.", type: string}
        bytes: {$ref: "#/$defs/count"}
        lines: {$ref: "#/$defs/count"}
  corpora:
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      required: [label, reader]
      properties:
        label: {description: The name shown in tables., type: string}
        revision: {$ref: "#/$defs/revision"}
        reader: {description: "`module:function` in experiments.datasets.", type: string}
        files: {description: "Keys of `downloads`, passed to the reader.", type: array, items: {type: string}}
        settings: {description: "The reader's own, and changes to `preparation`.", type: object}
  preparation:
    description: See experiments.datasets.preparation.prepare.
    type: object
    additionalProperties: false
    required: [n_words, max_documents, min_length, max_document_share, test_share, seed]
    properties:
      revision: {$ref: "#/$defs/revision"}
      n_words: {$ref: "#/$defs/count"}
      max_documents: {$ref: "#/$defs/count"}
      min_length: {$ref: "#/$defs/count"}
      max_document_share: {type: number, exclusiveMinimum: 0, maximum: 1}
      test_share: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
      seed: {type: integer, minimum: 0}
  simulation:
    $ref: "#/$defs/simulation"
    required: [n_documents, n_words, n_topics, length, alpha, eta, n_test]
  scoring:
    type: object
    additionalProperties: false
    properties:
      revision: {$ref: "#/$defs/revision"}
  libraries: {description: The pinned version of each., type: object, additionalProperties: {type: string}}
  studies:
    description: >-
      By module of `experiments` that measures a study, its revision and what it uses besides the `methods` in its
      settings. One that is not listed has revision 1, and uses nothing.
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        revision: {$ref: "#/$defs/revision"}
        uses: {$ref: "#/$defs/uses"}
  methods:
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      required: [label]
      properties:
        label: {type: string}
        revision: {$ref: "#/$defs/revision"}
        uses: {$ref: "#/$defs/uses"}
        library: {description: "For a baseline: a key of `libraries`.", type: string}
        adapter: {description: "`module:function` in experiments.methods.", type: string}
        told_k: {description: Whether it is given the number of topics., type: boolean}
        settings: {description: Passed to the adapter., type: object}
        dated: {description: Whether it takes times and groups and gives topics by period., type: boolean}
        colour: {description: Needed for the simulations' figures., type: string}
        marker: {description: A Matplotlib marker., type: string}
  scales:
    type: object
    additionalProperties:
      type: object
      additionalProperties: false
      required:
        [seeds, geometry, simulations, news, streaming, talk_scale, causes, generalized_gdm, interactions, multilevel,
         graph_filters, benchmarks]
      properties:
        seeds: {type: array, minItems: 1, uniqueItems: true, items: {type: integer, minimum: 0}}
        geometry:
          description: For each module of experiments.geometry, the arguments of its `measure`.
          type: object
          required: [pictures, iterations, coverage, subspace, consistency, ablation]
          additionalProperties: {type: object}
        simulations:
          type: object
          required: [document_length, number_of_topics, corpus_size, time_and_error]
          additionalProperties:
            type: object
            additionalProperties: false
            required: [vary, methods]
            properties:
              fixed: {description: Changes to `simulation`., $ref: "#/$defs/simulation"}
              vary:
                description: One key of `simulation`, with its values.
                type: object
                minProperties: 1
                maxProperties: 1
                additionalProperties: {type: array, minItems: 1, items: {type: number, exclusiveMinimum: 0}}
              methods: {$ref: "#/$defs/methods"}
              one_seed: {description: Methods that run on the first seed alone., $ref: "#/$defs/methods"}
              variants: {$ref: "#/$defs/variants"}
        news:
          type: object
          additionalProperties: false
          required: [corpus, methods, themes]
          properties:
            corpus: {description: A key of `corpora`., type: string}
            methods: {$ref: "#/$defs/methods"}
            variants: {$ref: "#/$defs/variants"}
            themes:
              description: The headings of the table of topics, each with the words that choose its topic.
              type: object
              additionalProperties: {type: array, items: {type: string}}
        streaming:
          type: object
          additionalProperties: false
          required: [tables, studies]
          properties:
            tables:
              type: object
              required: [years, subset, groups]
              additionalProperties:
                type: object
                additionalProperties: false
                required: [corpus, methods]
                properties:
                  corpus: {description: A key of `corpora` with periods and groups., type: string}
                  seeds: {description: In place of the scale's., type: array, minItems: 1, items: {type: integer}}
                  methods: {$ref: "#/$defs/methods"}
                  variants: {$ref: "#/$defs/variants"}
                  follow: {description: The words that choose the topic to draw., type: array, items: {type: string}}
            studies:
              description: For modules of experiments.streaming, the arguments of their `measure`.
              type: object
              required: [polytopes, story, trend, beta_process, identity]
              additionalProperties: {type: object}
        talk_scale:
          description: The talk's large corpora as semi-synthetic text. Each has the arguments of its `measure`.
          type: object
          required: [news, years, groups]
          additionalProperties:
            type: object
            required: [measure, corpus, template, sizes]
            properties:
              measure: {description: A key of `studies`., type: string}
              corpus: {description: The key of `corpora` that it is modelled on., type: string}
              template: {description: The settings of the Gibbs sampler that fits that corpus., type: object}
              sizes: {description: "Numbers of documents, beyond the real one.", type: array, items: {$ref: "#/$defs/count"}}
              methods: {$ref: "#/$defs/variants"}
        causes:
          description: The experiments that find why a claim fails. A claim whose experiment is left out shows no cause.
          type: object
          required: [shards]
          additionalProperties:
            description: The arguments of its `measure`.
            type: object
            required: [measure]
            properties:
              measure: {description: A key of `studies`., type: string}
              sweep: {description: "A key of `simulations`, whose corpora it reads.", type: string}
              methods: {$ref: "#/$defs/variants"}
        generalized_gdm:
          type: object
          additionalProperties: false
          required: [triangles, sweep]
          properties:
            triangles: {description: The arguments of generalized.triangles.measure., type: object}
            sweep:
              type: object
              additionalProperties: false
              required: [simplex, alphas, seeds]
              properties:
                simplex: {description: Passed to `simulate_simplex`., type: object}
                alphas: {type: array, minItems: 1, items: {type: number, exclusiveMinimum: 0}}
                seeds: {description: For each key of `methods` that is run., type: object}
        interactions:
          description: For each module of experiments.interactions, the arguments of its `measure`.
          type: object
          additionalProperties: false
          required: [genetics, planted, retail]
          properties:
            genetics:
              type: object
              required: [download, methods]
              properties:
                download: {$ref: "#/$defs/download"}
                methods: {$ref: "#/$defs/methods"}
            planted:
              type: object
              required: [kinds]
              properties:
                kinds: {type: array, minItems: 1, items: {enum: [binary, boolean, positive, centred]}}
            retail:
              type: object
              required: [favorita]
              properties:
                favorita: {description: Whether to take Favorita from the mirror or a stored run., type: boolean}
        multilevel:
          description: For each module of experiments.multilevel, the arguments of its `measure`.
          type: object
          additionalProperties: false
          required: [simulation, growth, speakers]
          properties:
            simulation:
              type: object
              required: [data, model, kinds, methods, seeds]
              properties:
                data: {description: Passed to `simulate_groups`., type: object}
                model: {description: Passed to `MultilevelWassersteinMeans`; its rivals get the same sizes., type: object}
                kinds: {type: array, contains: {const: shapes}, items: {enum: [free, shared, shapes]}}
                methods: {$ref: "#/$defs/clusterings"}
            growth:
              type: object
              required: [data, model, sizes, methods, seed]
              properties:
                sizes: {description: Numbers of groups., type: array, minItems: 2, items: {$ref: "#/$defs/count"}}
                methods: {$ref: "#/$defs/clusterings"}
            speakers:
              type: object
              required: [corpus, n_topics, model, methods, seeds]
              properties:
                corpus: {description: A key of `corpora` whose reader is in `speakers`., type: string}
                methods: {$ref: "#/$defs/clusterings"}
            targets: {$ref: "#/$defs/bounds", propertyNames: {enum: [shapes_ari, seconds, growth]}}
        graph_filters:
          description: For each module of experiments.graph_filters, the arguments of its `measure`.
          type: object
          additionalProperties: false
          required: [planted, digits]
          properties:
            planted:
              type: object
              required: [data, n_test, model, kinds, seeds]
              properties:
                data: {description: Passed to `simulate_signals`., type: object, required: [n_samples, n_nodes, n_edges]}
                model: {description: Passed to `UPSClassifier`., type: object}
                kinds: {type: array, minItems: 1, items: {enum: [diffusion, agreement]}}
            digits: {type: object, required: [model, test_share, split, seeds]}
            targets: {$ref: "#/$defs/bounds", propertyNames: {enum: [auc, accuracy, kept, seconds]}}
        benchmarks:
          description: Each becomes the target `benchmark_NAME`. Other keys are arguments of its `measure`.
          type: object
          additionalProperties:
            type: object
            required: [measure]
            properties:
              measure: {description: A module of experiments.benchmarks., type: string}
              methods: {description: "Keys of `methods`, with changes to their settings.", type: object}
              corpus: {description: A key of `corpora`., type: string}
              sweeps: {description: "Keys of `simulations`, whose runs it reads.", type: array, items: {type: string}}
              download: {$ref: "#/$defs/download"}
              downloads: {description: "Keys of `downloads`, where it needs several.", type: array, items: {type: string}}
              simulation: {description: Changes to `simulation`., $ref: "#/$defs/simulation"}
        targets:
          description: By benchmark, method and figure, a bound `at_most`, `under` or `at_least`.
          type: object
$defs:
  revision: {description: Raise it when an edit changes results. It is 1 if left out., type: integer, minimum: 1}
  uses:
    description: The methods, or `scoring` or `simulation`, whose revisions it also depends on.
    type: array
    items: {type: string}
  bounds:
    description: By figure, one bound.
    type: object
    additionalProperties:
      type: object
      maxProperties: 1
      propertyNames: {enum: [at_least, at_most, under]}
      additionalProperties: {type: number}
  clusterings:
    type: array
    uniqueItems: true
    items: {enum: [free, shared, three_stage, means]}
    allOf: [{contains: {const: free}}, {contains: {const: shared}}]
  download: {description: A key of `downloads`; null for simulated data., type: [string, "null"]}
  count: {type: integer, minimum: 1}
  methods: {description: Keys of `methods`., type: array, minItems: 1, uniqueItems: true, items: {type: string}}
  variants:
    description: For a method, a list of changes to its settings; each is fitted.
    type: object
    additionalProperties: {type: array, minItems: 1, items: {type: object}}
  simulation:
    type: object
    additionalProperties: false
    properties:
      revision: {$ref: "#/$defs/revision"}
      n_documents: {description: M, $ref: "#/$defs/count"}
      n_words: {description: V, $ref: "#/$defs/count"}
      n_topics: {description: K, $ref: "#/$defs/count"}
      length: {description: N, $ref: "#/$defs/count"}
      alpha: {type: number, exclusiveMinimum: 0}
      eta: {type: number, exclusiveMinimum: 0}
      n_test: {description: Further documents to score perplexity on., $ref: "#/$defs/count"}
