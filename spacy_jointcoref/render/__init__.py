"""What users read off a resolved Doc: entities, resolved text, explanations and a picture."""
