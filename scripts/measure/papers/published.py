"""The papers' own CoNLL F1, on OntoNotes. They are shown beside the results, never as them."""

SONG_CROSS_VALIDATION = {  # table 3
    "song_local": 56.84,
    "song_local_bf": 57.85,
    "song_local_trans": 57.97,
    "song_joint_bf": 58.50,
    "song_joint_trans": 58.57,
}
HELD_OUT = {
    # Song et al., table 4: the CoNLL-2011 dev set.
    "song_joint_bf": 58.60,
    "song_joint_trans": 58.67,
    "song_maxent_bf": 57.19,
    "song_maxent_trans": 57.31,
    # Lassalle and Denis, table 1: the CoNLL-2012 test set.
    "lassalle_bestfirst_local": 72.96,
    "lassalle_pipe_local": 73.46,
    "lassalle_joint_local": 74.50,
    "lassalle_bestfirst_struct": 75.07,
    "lassalle_pipe_struct": 74.40,
    "lassalle_joint_struct": 80.80,
    "lassalle_bestfirst_constr": 76.53,
    "lassalle_pipe_constr": 75.67,
    "lassalle_joint_constr": 81.97,
}


def published_difference(system: str, baseline: str, *tables: dict[str, float]) -> float | None:
    """From the first table that has both systems."""
    return next((t[system] - t[baseline] for t in tables if system in t and baseline in t), None)
