"""The demo's fictional models, judge and annotators."""
