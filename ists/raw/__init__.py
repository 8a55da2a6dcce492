"""From text as people write it to the tokens and pieces that an aligner takes."""
