#include "report/html.h"

#include "common/files.h"

void html_add(Report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(report->html, text);
}

void html_keep_error(GError **kept, GError *error) {
    if (*kept)
        g_clear_error(&error);
    else
        *kept = error;
}

char *html_address(const char *base, const char *extension) {
    g_autofree char *path = g_strconcat(base, ".", extension, NULL);
    return g_uri_escape_string(path, "/", false);
}

void html_link(Report *report, const char *base, const char *extension, const char *label) {
    g_autofree char *address = html_address(base, extension);
    html_add(report, "<a href=\"%s\">%s</a>\n", address, label);
}

void html_attach(Report *report, const char *base, const char *extension, const char *label,
                 const char *content) {
    g_autofree char *name = g_strconcat(base, ".", extension, NULL);
    g_autofree char *path = outputs_path(report->outputs, name);
    if (!report->failure && outputs_prepare(report->outputs, name, &report->failure) &&
        file_write(path, content, &report->failure))
        outputs_add(report->outputs, name, report->experiment);
    html_link(report, base, extension, label);
}

void html_attach_table(Report *report, const char *base, const TextTable *table) {
    g_autofree char *latex = table_markup(table, MARKUP_LATEX, G_MAXUINT);
    g_autofree char *markdown = table_markup(table, MARKUP_MARKDOWN, G_MAXUINT);
    html_attach(report, base, "tex", "LaTeX", latex);
    html_attach(report, base, "md", "Markdown", markdown);
}

void html_table(Report *report, const TextTable *table) {
    g_autofree char *markup = table_markup(table, MARKUP_HTML, HTML_MOST_ROWS);
    g_string_append_printf(report->html, "<div class=\"table\" tabindex=\"0\">\n%s</div>\n",
                           markup);
}

void html_point_to_rest(Report *report, const TextTable *table, guint all, const char *base) {
    guint shown = MIN(text_table_rows(table), HTML_MOST_ROWS);
    if (shown >= all)
        return;
    html_add(report, "<p class=\"aside\">These are %u of %u rows. All are in the ", shown, all);
    html_link(report, base, "csv", "CSV file.");
    html_add(report, "</p>\n");
}
