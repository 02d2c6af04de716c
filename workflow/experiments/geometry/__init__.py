"""Small simulations behind the talk's pictures and propositions. Each `measure` returns one run."""
