"""Drawing and following batches, with their annotators and known answers."""
