title: "spacy-jointcoref"
description: >
  Trains, evaluates and packages the coreference resolver. Set a variable with
  `spacy project run train . --vars.NAME VALUE`. docs/rebuilding.md explains them.
  On Windows, write paths with forward slashes, as spaCy cannot put a backslash in a variable.

vars:
  # A folder of the public corpora. Empty: what `spacy project assets` fetched, or else the sample.
  data: ""
  # Your own corpus, instead of the public ones: files or folders.
  train: ""
  dev: ""
  test: ""
  base: "en_core_web_sm"
  # "scratch", or "bundled" to go on from the bundled weights.
  start: "scratch"
  # Also train on the five genres of GUM whose texts are non-commercial.
  noncommercial: false
  # A folder with the encoder's files. Empty: download them.
  encoder: ""
  # The same, for the small encoder that the standard model starts from.
  student: ""
  # For `reproduce` and `cross-validate`: names of systems, with commas. Empty: all.
  systems: ""
  # For `formulas`.
  model: "training/papers/song_joint_bf"
  # For `benchmark`: names of cases, with commas. Empty: all.
  cases: ""
  # For `retrieval`: "light", "standard" or "accurate".
  weights: "standard"
  archives: "https://codeload.github.com"

# Archives, because a git asset cannot name a commit. The first command that reads one checks its
# files against assets/checksums.txt.
assets:
  - dest: "downloads/gum.tar.gz"
    url: "${vars.archives}/amir-zeldes/gum/tar.gz/72ce5ac14978a324c2fd18d49484e65292cbe316"
    description: "GUM 11.1.0, with OntoGUM"
  - dest: "downloads/litbank.tar.gz"
    url: "${vars.archives}/dbamman/litbank/tar.gz/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8"
    description: "LitBank"
  - dest: "downloads/TNE.tar.gz"
    url: "${vars.archives}/yanaiela/TNE/tar.gz/cf4a605366c29c39270b972c90421e3aeecf425e"
    description: "TNE, Wikinews articles with their noun phrases linked"
  - dest: "downloads/CRAFT.tar.gz"
    url: "${vars.archives}/UCDenver-ccp/CRAFT/tar.gz/2abe82b8bb8089448b84937d5f61d8c218011322"
    description: "CRAFT, biomedical articles"
  - dest: "downloads/gap-coreference.tar.gz"
    url: "${vars.archives}/google-research-datasets/gap-coreference/tar.gz/83135f26025cdd705c04f77e940d0c9201116b80"
    description: "GAP"
  - dest: "downloads/bergsma-lin.tar.gz"
    url: "${vars.archives}/dstl/baleen/tar.gz/e02e750eeed1c820bed6d187b83c5e71c176b349"
    description: "Bergsma and Lin's gender and number counts"
  - dest: "downloads/ssa-baby-names.tar.gz"
    url: "${vars.archives}/hackerb9/ssa-baby-names/tar.gz/0b1a1316457d55447d1a1f7bfe57ee15e53cc2f0"
    description: "First names, from the US Social Security Administration"
  - dest: "downloads/gendered_words.tar.gz"
    url: "${vars.archives}/ecmonsen/gendered_words/tar.gz/5a75616c917bed7f32415526bce7c781c2be5296"
    description: "Nouns with a gender by definition"
  - dest: "downloads/nicknames.tar.gz"
    url: "${vars.archives}/carltonnorthern/nicknames/tar.gz/21d75051c39cb022d145388d60c87dc30505228b"
    description: "Given names and their short forms"
  - dest: "downloads/english-wordnet.tar.gz"
    url: "${vars.archives}/globalwordnet/english-wordnet/tar.gz/d94538ad0df3d7a4c77837bde6af69d7a6592c32"
    description: "Open English WordNet"
  - dest: "downloads/Re-DocRED.tar.gz"
    url: "${vars.archives}/tonytan48/Re-DocRED/tar.gz/ccfb54f5ddf5836027c87badda10f6dfc56efaac"
    description: "Re-DocRED, openings of articles with their names clustered and typed"
  - dest: "downloads/WinoGrande.tar.gz"
    url: "${vars.archives}/zhang-edward/WinoGrande/tar.gz/ea61adace986f13f152757273a9b0840887efe65"
    description: "WinoGrande"
  - dest: "downloads/canard.tar.gz"
    url: "${vars.archives}/aagohary/canard/tar.gz/da8639cee97a50b3c62dc4d7e800c93675731186"
    description: "CANARD, follow-up questions with their rewrites"
  - dest: "downloads/site-policy.tar.gz"
    url: "${vars.archives}/github/site-policy/tar.gz/12992597c5d9d8cfc006693c54b9609d9993bc99"
    description: "Terms of service"
  - dest: "downloads/OANC/written_2.tar.gz"
    url: "${vars.archives}/ucsd-cse15l-w23/docsearch/tar.gz/01c6ca03531555550528904fa7530114e370c1fb"
    description: "The Open American National Corpus: non-fiction and travel guides"
  - dest: "downloads/OANC/technical.tar.gz"
    url: "${vars.archives}/Jguan0330/docsearch/tar.gz/d0302df554b3ba1f47284c3e2fd279b53490b691"
    description: "The Open American National Corpus: reports, news and science"
  - dest: "downloads/corefBias.tar.gz"
    url: "${vars.archives}/uclanlp/corefBias/tar.gz/0bce984dd081bbc10b0622f326727a024c607895"
    description: "WinoBias, only to measure"

workflows:
  train:
    - corpus
    - lexicon
    - fit
  # Needs the extra `train`.
  train-accurate:
    - corpus
    - lexicon
    - fit-encoder
    - distil
    - fit
    - mix
  # Needs the extra `train`. It learns from the bundled accurate model.
  train-standard:
    - corpus
    - label
    - fit-student
    - mix-standard

# Quote a whole option, as in "--name=value". Windows splits a value at its spaces otherwise.
commands:
  - name: "verify"
    help: "Unpack the fetched corpora, and check them against assets/checksums.txt"
    script:
      - "python -m scripts.data.downloads"

  - name: "corpus"
    help: "Convert and parse the corpora, into corpus/"
    script:
      - 'python -m scripts.data.make_corpus "--data=${vars.data}" "--train=${vars.train}" "--dev=${vars.dev}" "--test=${vars.test}" "--base=${vars.base}" --noncommercial=${vars.noncommercial}'

  - name: "lexicon"
    help: "Build the word tables from the public lexicons"
    script:
      - 'python -m scripts.data.build_lexicon "--data=${vars.data}" "--encoder=${vars.encoder}"'

  - name: "nicknames"
    help: "Build the table of given names and their short forms"
    script:
      - 'python -m scripts.data.build_nicknames "--data=${vars.data}"'

  - name: "fit-types"
    help: "Learn the types of entities"
    script:
      - 'python -m scripts.train.fit_types'

  - name: "fit-encoder"
    help: "Train the accurate model's encoder"
    script:
      - 'python -m scripts.train.fit_encoder "--encoder=${vars.encoder}"'

  - name: "distil"
    help: "Label more text with the encoder, for the light model to learn from"
    script:
      - 'python -m scripts.train.distil "--encoder=${vars.encoder}"'

  - name: "fit"
    help: "Train the resolver, and save it with its base in training/pipeline"
    script:
      - 'python -m scripts.train.fit "--start=${vars.start}"'

  - name: "mix"
    help: "Combine the encoder and the light model into the accurate model"
    script:
      - 'python -m scripts.train.mix "--encoder=${vars.encoder}"'

  - name: "label"
    help: "Have the accurate model read much text, for the standard model to learn from"
    script:
      - 'python -m scripts.train.label "--data=${vars.data}" "--encoder=${vars.encoder}"'

  - name: "fit-student"
    help: "Train the standard model's encoder"
    script:
      - 'python -m scripts.train.fit_student "--student=${vars.student}"'

  - name: "mix-standard"
    help: "Combine that encoder and the light model into the standard model"
    script:
      - "python -m scripts.train.mix --weights=standard"

  - name: "evaluate"
    help: "Print the scores of training/pipeline"
    script:
      - "python -m scripts.train.evaluate"

  - name: "package"
    help: "Build the wheel of the pipeline en_jointcoref_sm, in packages/"
    script:
      - "python -m scripts.release.package"

  - name: "bundle"
    help: "Copy the trained weights and tables into spacy_jointcoref/"
    script:
      - "python -m scripts.release.bundle"

  - name: "reproduce"
    help: "Train and score the systems of both papers"
    script:
      - 'python -m scripts.measure.papers.reproduce "--data=${vars.data}" "--base=${vars.base}" "--systems=${vars.systems}" "--train=${vars.train}" "--dev=${vars.dev}" "--test=${vars.test}"'

  - name: "cross-validate"
    help: "Run the 10-fold cross-validation of Song et al., with its t-test"
    script:
      - 'python -m scripts.measure.papers.cross_validate "--data=${vars.data}" "--base=${vars.base}" "--systems=${vars.systems}" "--train=${vars.train}" "--dev=${vars.dev}" "--test=${vars.test}"'

  - name: "variants"
    help: "Train the papers' systems with one setting changed at a time"
    script:
      - 'python -m scripts.measure.papers.variants "--data=${vars.data}" "--base=${vars.base}"'

  - name: "formulas"
    help: "Print a trained Markov logic model as weighted formulas"
    script:
      - 'python -m scripts.measure.papers.formulas "--model=${vars.model}"'

  - name: "report"
    help: "Measure the figures of docs/models.md"
    script:
      - 'python -m scripts.measure.report "--data=${vars.data}"'

  - name: "rehearsal"
    help: "Build the bundled sample on which jointcoref train rehearses"
    script:
      - "python -m scripts.release.rehearsal"

  - name: "learning-curve"
    help: "Measure how much a few documents of a new genre help"
    script:
      - 'python -m scripts.measure.learning_curve "--data=${vars.data}"'

  - name: "benchmark"
    help: "Measure time and memory"
    script:
      - 'python -m scripts.measure.benchmark "--data=${vars.data}" "--cases=${vars.cases}"'

  - name: "compare"
    help: "Time the bundled models in one run, and plot their accuracy against time"
    script:
      - 'python -m scripts.measure.compare_models "--data=${vars.data}" "--encoder=${vars.encoder}"'

  - name: "retrieval"
    help: "Measure whether resolved chunks help a search with BM25"
    script:
      - 'python -m scripts.measure.retrieval "--data=${vars.data}" "--weights=${vars.weights}"'
