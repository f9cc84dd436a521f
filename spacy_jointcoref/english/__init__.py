"""All that knows English: words, mentions, names, speech, rules and rewriting."""
