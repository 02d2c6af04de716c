"""The talk's claims, each with checks on the stored runs."""
