"""Feature declarations, their templates, and the suggesters of candidate pairs."""
