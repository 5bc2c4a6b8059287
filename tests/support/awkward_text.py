"""Text that spreadsheets, CSV, JSON or XML would take for something else."""

AWKWARD = (
    *("=1+1", "+1", "-2+3", "- a point", "@SUM(A1)", "\t=1+1", "\r=1+1", "\n=1+1", "＝1", " =1"),
    *("'", "'=1+1", "''-1", "'tis", '"', '""', '="a"', "a,b;c|d", "\\", "\\n", "sep=;", "```"),
    *("_x000D_", "_x005F_", "_x005F_x0041_", "_x0041_x0042_", "_x0041", "_xD_", "x005F_", "_"),
    *("\x01", "\x0b", "\x0c", "\x1a", "\x1b[0m", "\x7f", "\x85", "\u2028", "\u2029"),
    *("\ufeff", "\ufffe", "\uffff", "😀", "e\u0301", "שלום", "<t>&amp;&#13;]]>", "<r>a</r>"),
    *("a\r\nb", "a\rb", "a\n\nb", "\r", "\n", "\t", " ", "  a  "),
    *("007", "1e3", "7.0", "1/2", "2031-02-03", "NA", "null", "nan", "TRUE", "#N/A", '["a"]'),
)


def awkward_text(random):
    return "".join(random.choices(AWKWARD, k=random.randint(1, 5)))
