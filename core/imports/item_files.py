"""Reading a file of items."""

# The hidden tab that feeds the drop-downs. It also marks the workbook as ours.
LISTS_SHEET = "Demur lists"
