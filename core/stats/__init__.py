"""Statistics as pure functions over arrays, which import nothing else of Demur's."""
