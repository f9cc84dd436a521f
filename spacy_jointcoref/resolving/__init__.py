"""The way from Docs to clusters, with confidences and explanations."""
