"""What is known of words, and the rules of thumb for systems with no network that judges."""
