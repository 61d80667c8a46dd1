#include "report/table_markup.h"

#include <string.h>

typedef struct {
    GString *out;
    const TextTable *table;
    const bool *numeric; /* of each column */
    guint columns;
} Writer;

static const char *latex_for(gunichar letter) {
    static const struct {
        gunichar letter;
        const char *latex;
    } commands[] = {
        {'\\', "\\textbackslash{}"},
        {'^', "\\textasciicircum{}"},
        {'~', "\\textasciitilde{}"},
        {'<', "\\textless{}"},
        {'>', "\\textgreater{}"},
        {'|', "\\textbar{}"},
        {'`', "\\textasciigrave{}"},
        {'"', "\\texttt{\\char34}"},
        /* At the start of a row, these would be read as part of the \\ before it. */
        {'[', "{[}"},
        {'*', "{*}"},
        /* pdfLaTeX knows none of these in text. */
        {U'±', "$\\pm$"},
        {U'−', "$-$"},
        {U'×', "$\\times$"},
        {U'≤', "$\\le$"},
        {U'≥', "$\\ge$"},
        {U'α', "$\\alpha$"},
        {U'γ', "$\\gamma$"},
        {U'η', "$\\eta$"},
        {U'θ', "$\\theta$"},
        {U'λ', "$\\lambda$"},
        {U'μ', "$\\mu$"},
        {U'σ', "$\\sigma$"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (commands[i].letter == letter)
            return commands[i].latex;
    return NULL;
}

static void append_latex(GString *out, const char *text) {
    for (const char *c = text; *c; c = g_utf8_next_char(c)) {
        const char *command = latex_for(g_utf8_get_char(c));
        bool is_sign = *c == '-' && g_ascii_isdigit(c[1]) && (c == text || strchr(" [", c[-1]));
        if (command || is_sign)
            g_string_append(out, command ? command : "$-$");
        else if (strchr("{}$&#_%", *c))
            g_string_append_printf(out, "\\%c", *c);
        else if (*c == '-' && c[1] == '-')
            g_string_append(out, "-{}");
        else
            g_string_append_unichar(out, g_utf8_get_char(c));
    }
}

static void append_markdown(GString *out, const char *text) {
    for (; *text; text++)
        g_string_append_printf(out, "%s%c", strchr("\\`*_[]<>|&~$", *text) ? "\\" : "", *text);
}

static void latex_row(const Writer *writer, guint row) {
    if (row == 0) {
        g_string_append(writer->out, "\\begin{tabular}{");
        for (guint c = 0; c < writer->columns; c++)
            g_string_append_c(writer->out, writer->numeric[c] ? 'r' : 'l');
        g_string_append(writer->out, "}\n\\hline\n");
    }
    for (guint c = 0; c < writer->columns; c++) {
        g_string_append(writer->out, c ? " & " : "");
        append_latex(writer->out, text_table_cell(writer->table, row, c));
    }
    g_string_append(writer->out, row ? " \\\\\n" : " \\\\\n\\hline\n");
}

static void markdown_row(const Writer *writer, guint row) {
    for (guint c = 0; c < writer->columns; c++) {
        g_string_append(writer->out, c ? " | " : "| ");
        append_markdown(writer->out, text_table_cell(writer->table, row, c));
    }
    g_string_append(writer->out, " |\n");
    for (guint c = 0; row == 0 && c < writer->columns; c++)
        g_string_append(writer->out, writer->numeric[c] ? "|---:" : "|:---");
    g_string_append(writer->out, row ? "" : "|\n");
}

static bool has_failures(const Writer *writer, guint row) {
    for (guint c = 0; c < writer->columns; c++)
        if (g_str_equal(text_table_cell(writer->table, 0, c), "failed"))
            return g_ascii_strtod(text_table_cell(writer->table, row, c), NULL) > 0;
    return false;
}

static void html_row(const Writer *writer, guint row) {
    const char *tag = row ? "td" : "th";
    g_string_append(writer->out, row ? "" : "<table>\n<thead>");
    g_string_append(writer->out, has_failures(writer, row) ? "<tr class=\"failed\">" : "<tr>");
    for (guint c = 0; c < writer->columns; c++) {
        g_autofree char *text = g_markup_escape_text(text_table_cell(writer->table, row, c), -1);
        g_string_append_printf(writer->out, "<%s%s>%s</%s>", tag,
                               writer->numeric[c] ? " class=\"n\"" : "", text, tag);
    }
    g_string_append(writer->out, row ? "</tr>\n" : "</tr></thead>\n<tbody>\n");
}

char *table_markup(const TextTable *table, Markup markup, guint most_rows) {
    static const struct {
        void (*write_row)(const Writer *writer, guint row);
        const char *ending;
    } languages[] = {
        [MARKUP_HTML] = {html_row, "</tbody>\n</table>\n"},
        [MARKUP_LATEX] = {latex_row, "\\hline\n\\end{tabular}\n"},
        [MARKUP_MARKDOWN] = {markdown_row, ""},
    };
    guint columns = text_table_columns(table);
    g_autofree bool *numeric = g_new(bool, columns);
    for (guint c = 0; c < columns; c++)
        numeric[c] = text_table_is_numeric(table, c);
    Writer writer = {g_string_new(NULL), table, numeric, columns};
    for (guint row = 0; row <= MIN(text_table_rows(table), most_rows); row++)
        languages[markup].write_row(&writer, row);
    return g_string_free(g_string_append(writer.out, languages[markup].ending), false);
}
