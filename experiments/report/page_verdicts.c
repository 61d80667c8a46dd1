#include "report/page_verdicts.h"

#include "report/claims.h"
#include "report/page_experiment.h"

static const char *const classes[] = {
    [REPRODUCED] = "yes", [INCONCLUSIVE] = "unsure", [NOT_REPRODUCED] = "no", [NOT_RUN] = "absent"};

/* Borrows those of one experiment or, with NULL, of all. */
static GPtrArray *select_judgements(const GPtrArray *judgements, const char *experiment,
                                    bool on_stand_ins) {
    GPtrArray *selected = g_ptr_array_new();
    for (guint i = 0; i < judgements->len; i++) {
        Judgement *judgement = judgements->pdata[i];
        if ((judgement->stand_in != NULL) == on_stand_ins &&
            (!experiment || g_str_equal(judgement->experiment, experiment)))
            g_ptr_array_add(selected, judgement);
    }
    return selected;
}

static void add_counts(Report *report, const GPtrArray *judgements) {
    static const Verdict order[] = {REPRODUCED, NOT_REPRODUCED, INCONCLUSIVE, NOT_RUN};
    html_add(report, "<ul class=\"counts\">\n");
    for (size_t v = 0; v < G_N_ELEMENTS(order); v++) {
        guint count = 0;
        for (guint i = 0; i < judgements->len; i++)
            count += ((Judgement *)judgements->pdata[i])->verdict == order[v];
        html_add(report, "<li class=\"%s\"><b>%u</b> %s</li>\n",
                 count ? classes[order[v]] : "absent", count, verdict_name(order[v]));
    }
    html_add(report, "</ul>\n");
}

static void add_claim(Report *report, const Judgement *judgement) {
    html_add(report,
             "<li class=\"claim\">\n<span class=\"verdict %s\">%s</span>\n<div>\n<p>%s</p>\n",
             classes[judgement->verdict], verdict_name(judgement->verdict), judgement->text);
    html_add(report, "<p class=\"aside\"><code>%s</code>", judgement->claim);
    if (judgement->stand_in)
        html_add(report, " on <b>%s</b>", judgement->stand_in);
    if (judgement->detail && *judgement->detail)
        html_add(report, " · %s", judgement->detail);
    html_add(report, "</p>\n");
    if (judgement->note && !judgement->stand_in)
        html_add(report, "<p class=\"note\">%s</p>\n", judgement->note);
    html_add(report, "</div>\n<dl>");
    g_autofree char *estimate = judgement_estimate(judgement);
    if (*estimate)
        html_add(report, "<dt>found</dt><dd>%s</dd>", estimate);
    html_add(report, "<dt>wanted</dt><dd>%s</dd></dl>\n</li>\n", judgement->wanted);
}

static void add_claims(Report *report, const GPtrArray *judgements, const GPtrArray *experiments,
                       bool on_stand_ins) {
    for (guint e = 0; e < experiments->len; e++) {
        const char *experiment = experiments->pdata[e];
        g_autoptr(GPtrArray) own = select_judgements(judgements, experiment, on_stand_ins);
        if (!own->len)
            continue;
        g_autofree char *title = experiment_title(report->database, experiment);
        g_autofree char *anchor = experiment_anchor(experiment);
        html_add(report, "<h3><a href=\"#%s\">%s</a> <span>%s</span></h3>\n<ul class=\"claims\">\n",
                 anchor, experiment, title);
        for (guint i = 0; i < own->len; i++)
            add_claim(report, own->pdata[i]);
        html_add(report, "</ul>\n");
    }
}

static void attach_table(Report *report, const GPtrArray *judgements, const char *base) {
    g_autoptr(TextTable) table = text_table_with((const char *[]){
        "experiment", "claim", "verdict", "estimate [95% interval]", "wanted", NULL});
    for (guint i = 0; i < judgements->len; i++) {
        const Judgement *judgement = judgements->pdata[i];
        g_autofree char *estimate = judgement_estimate(judgement);
        text_table_put(table, judgement->experiment);
        text_table_add(table, "%s%s%s", judgement->claim, judgement->stand_in ? " on " : "",
                       judgement->stand_in ? judgement->stand_in : "");
        text_table_put(table, verdict_name(judgement->verdict));
        text_table_put(table, estimate);
        text_table_put(table, judgement->wanted);
    }
    html_add(report, "<p class=\"files\">\n");
    html_attach_table(report, base, table);
    html_add(report, "</p>\n");
}

void page_verdicts(Report *report, const GPtrArray *judgements, const GPtrArray *experiments) {
    g_autoptr(GPtrArray) counting = select_judgements(judgements, NULL, false);
    g_autoptr(GPtrArray) stand_ins = select_judgements(judgements, NULL, true);
    if (!judgements->len)
        return;
    html_add(report, "<section id=\"verdicts\">\n<h2>Verdicts</h2>\n");
    add_counts(report, counting);
    html_add(report,
             "<p class=\"aside\">A verdict compares what was wanted with a confidence interval "
             "over repeats, which is in brackets. Failed trials count against a method.</p>\n");
    add_claims(report, judgements, experiments, false);
    attach_table(report, counting, "tables/verdicts/claims");
    html_add(report, "</section>\n");
    if (!stand_ins->len)
        return;
    g_autofree char *count = claims_count(judgements, true);
    html_add(report,
             "<section id=\"stand-ins\">\n<h2>Verdicts on stand-in data</h2>\n"
             "<p>These do not count as reproducing the paper, whose data they replace.</p>\n"
             "<details%s>\n<summary>%s</summary>\n",
             counting->len ? "" : " open", count);
    add_claims(report, judgements, experiments, true);
    attach_table(report, stand_ins, "tables/verdicts/stand-ins");
    html_add(report, "</details>\n</section>\n");
}

void page_verdict_marks(Report *report, const GPtrArray *judgements, const char *experiment) {
    g_autoptr(GPtrArray) own = select_judgements(judgements, experiment, false);
    for (guint i = 0; i < own->len; i++) {
        const Judgement *judgement = own->pdata[i];
        html_add(report, "<i class=\"%s\" title=\"%s: %s\"></i>", classes[judgement->verdict],
                 judgement->claim, verdict_name(judgement->verdict));
    }
}
