"""An answer and a mixture in; scores, levels and a diagnosis out."""
