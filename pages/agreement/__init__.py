"""The Agreement page: a verdict on a judge, and the evidence for it."""
