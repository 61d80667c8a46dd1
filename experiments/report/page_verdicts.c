#include "report/page_verdicts.h"

#include "report/page_experiment.h"
#include "verdicts/table.h"

static const char *const classes[] = {
    [REPRODUCED] = "yes", [INCONCLUSIVE] = "unsure", [NOT_REPRODUCED] = "no", [NOT_RUN] = "absent"};

static void add_counts(Report *report, const GPtrArray *judgements) {
    static const Verdict order[] = {REPRODUCED, NOT_REPRODUCED, INCONCLUSIVE, NOT_RUN};
    html_add(report, "<ul class=\"counts\">\n");
    for (size_t v = 0; v < G_N_ELEMENTS(order); v++) {
        guint count = claims_with(judgements, order[v]);
        html_add(report, "<li class=\"%s\"><b>%u</b> %s</li>\n",
                 count ? classes[order[v]] : "absent", count, verdict_name(order[v]));
    }
    html_add(report, "</ul>\n");
}

static void add_remarks(Report *report, const Judgement *judgement) {
    g_autofree char *other = judgement_other_reading(judgement);
    if (judgement->scope)
        html_add(report, "<p class=\"aside\">This is about <b>%s</b>%s%s.</p>\n", judgement->scope,
                 other ? "; " : "", other ? other : "");
    if (judgement->stand_in)
        return;
    g_autofree char *control = stored_control(report->database, judgement);
    if (control)
        html_add(report, "<p class=\"aside\">Under its control, <code>%s</code>, it is %s.</p>\n",
                 judgement->control, control);
    const char *notes[] = {judgement->note, judgement_why_not(judgement)};
    for (size_t i = 0; i < G_N_ELEMENTS(notes); i++)
        if (notes[i])
            html_add(report, "<p class=\"note\">%s</p>\n", notes[i]);
}

static void add_claim(Report *report, const Judgement *judgement) {
    Verdict verdict = judgement->found.verdict;
    html_add(report,
             "<li class=\"claim\">\n<span class=\"verdict %s\">%s</span>\n<div>\n<p>%s</p>\n",
             classes[verdict], verdict_name(verdict), judgement->text);
    html_add(report, "<p class=\"aside\"><code>%s</code>", judgement->claim);
    if (judgement->stand_in)
        html_add(report, " on <b>%s</b>", judgement->stand_in);
    if (*judgement->detail)
        html_add(report, " · %s", judgement->detail);
    html_add(report, "</p>\n");
    add_remarks(report, judgement);
    html_add(report, "</div>\n<dl>");
    g_autofree char *estimate = reading_estimate(judgement->found);
    if (*estimate)
        html_add(report, "<dt>%s</dt><dd>%s</dd>", judgement->lack ? "so far" : "found", estimate);
    html_add(report, "<dt>wanted</dt><dd>%s</dd></dl>\n</li>\n", judgement->wanted);
}

static void add_claims(Report *report, const GPtrArray *judgements, const GPtrArray *experiments) {
    for (guint e = 0; e < experiments->len; e++) {
        const char *experiment = experiments->pdata[e];
        g_autofree char *title = experiment_title(report->database, experiment);
        g_autofree char *anchor = experiment_anchor(experiment);
        guint shown = 0;
        for (guint i = 0; i < judgements->len; i++) {
            const Judgement *judgement = judgements->pdata[i];
            if (!g_str_equal(judgement->experiment, experiment))
                continue;
            if (shown++ == 0)
                html_add(report,
                         "<h3><a href=\"#%s\">%s</a> <span>%s</span></h3>\n<ul class=\"claims\">\n",
                         anchor, experiment, title);
            add_claim(report, judgement);
        }
        if (shown)
            html_add(report, "</ul>\n");
    }
}

static void attach_table(Report *report, const GPtrArray *judgements, const char *base) {
    g_autoptr(TextTable) table = claims_table(judgements);
    html_add(report, "<p class=\"files\">\n");
    html_attach_table(report, base, table);
    html_add(report, "</p>\n");
}

/* Those of one paper or, with NULL, of none. Adds them to `counted`. */
static void add_counted(Report *report, GPtrArray *counted, const GPtrArray *judgements,
                        const GPtrArray *experiments, const char *paper) {
    g_autoptr(GPtrArray) group = claims_of_group(judgements, GROUP_COUNTED, paper);
    if (!group->len)
        return;
    if (paper || counted->len)
        html_add(report, "<h2>%s</h2>\n", paper ? paper : "Beyond the papers");
    add_counts(report, group);
    add_claims(report, group, experiments);
    g_ptr_array_extend(counted, group, NULL, NULL);
}

typedef struct {
    GroupType type;
    const char *id, *heading, *caveat;
} SideGroup;

static void add_side_group(Report *report, const GPtrArray *judgements,
                           const GPtrArray *experiments, SideGroup side, bool is_open) {
    g_autoptr(GPtrArray) group = claims_of_group(judgements, side.type, NULL);
    if (!group->len)
        return;
    g_autofree char *count = claims_count(group);
    g_autofree char *base = g_strconcat("tables/verdicts/", side.id, NULL);
    html_add(report,
             "<section id=\"%s\">\n<h2>%s</h2>\n<p>%s</p>\n<details%s>\n<summary>%s</summary>\n",
             side.id, side.heading, side.caveat, is_open ? " open" : "", count);
    add_claims(report, group, experiments);
    attach_table(report, group, base);
    html_add(report, "</details>\n</section>\n");
}

void page_verdicts(Report *report, const GPtrArray *judgements, const GPtrArray *experiments) {
    if (!judgements->len)
        return;
    html_add(report,
             "<section id=\"verdicts\">\n<h2>Verdicts</h2>\n<p class=\"aside\">A verdict compares "
             "what was wanted with a 95%% confidence interval, which is in brackets. A trial that "
             "diverged counts against its method; one that failed leaves the claim not run.</p>\n");
    g_autoptr(GPtrArray) papers = claims_papers(judgements);
    g_autoptr(GPtrArray) counted = g_ptr_array_new();
    for (guint p = 0; p <= papers->len; p++)
        add_counted(report, counted, judgements, experiments,
                    p < papers->len ? papers->pdata[p] : NULL);
    if (counted->len)
        attach_table(report, counted, "tables/verdicts/claims");
    html_add(report, "</section>\n");
    add_side_group(report, judgements, experiments,
                   (SideGroup){GROUP_TIMED, "this-machine", "Verdicts on this machine",
                               "These claims are on time. They compare the implementations that "
                               "ran here, may differ on another run, and are counted apart."},
                   !counted->len);
    add_side_group(report, judgements, experiments,
                   (SideGroup){GROUP_STAND_INS, "stand-ins", "Verdicts on stand-in data",
                               "These do not count as reproducing the paper, whose data they "
                               "replace."},
                   !counted->len);
}

void page_verdict_marks(Report *report, const GPtrArray *judgements, const char *experiment) {
    for (guint i = 0; i < judgements->len; i++) {
        const Judgement *judgement = judgements->pdata[i];
        if (!judgement->stand_in && g_str_equal(judgement->experiment, experiment))
            html_add(report, "<i class=\"%s\" title=\"%s: %s\"></i>",
                     classes[judgement->found.verdict], judgement->claim,
                     verdict_name(judgement->found.verdict));
    }
}
