site_name: spacy-jointcoref
site_description: English coreference resolution for spaCy
site_dir: build/site
# Pages then open from the disk, with no server.
use_directory_urls: false
theme:
  name: readthedocs
  navigation_depth: 2

nav:
  - Start: index.md
  - Use it:
      - resolved-text.md
      - entities.md
      - books.md
      - inputs.md
      - command.md
      - integrations.md
      - models.md
  - Improve it:
      - correcting.md
      - training.md
  - Look it up:
      - reference.md
      - formats.md
      - rules.md
      - CHANGELOG.md
  - Change it:
      - design.md
      - papers.md
      - rebuilding.md
      - CONTRIBUTING.md

strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

hooks:
  - scripts/release/site_files.py
watch: [spacy_jointcoref, CHANGELOG.md, CONTRIBUTING.md]

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            heading_level: 4
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_signature_annotations: true
            separate_signature: true
            members_order: source
            docstring_section_style: list
            show_if_no_docstring: true
            show_attribute_values: false
            show_labels: false
            filters: ["!^_"]
