#!/bin/sh
# Prints those of the given source files that can change a trial's numbers.
#
# A file counts unless it is listed below, so a new folder counts by default. A listed file counts
# all the same if code that computes includes it, so code stays covered wherever it is moved.
set -eu

# These store, judge, show or send out trials, or serve other commands. A fetched data set
# counts by its bytes.
apart='^experiments/((cli|diff|store|report|verdicts|figures|fit)/'
apart=$apart'|data/catalogue/(convert|download|fetch|fields|install|originals|spectra|unpack)[.]'
apart=$apart'|run/(again|controls|execute|finish_merge|freeze|progress|repeats|replan)[.]'
apart=$apart'|run/(slurm|submission)[.]'
apart=$apart'|plan/(claim_keys|compare_config|figure_keys|inputs|published_keys|vocabulary)[.]'
apart=$apart'|common/(csv_write|output_file|provenance|text_table)[.])'
apart=$apart'|^core/(base/atomic_file|model/(api|line_reader|model_(file|read|write)|request))[.]'
apart=$apart'|^core/preprocess/table[.]'
# These count, but what they include need not, since they also hand trials to the store.
drivers='^experiments/(plan|run)/'

awk -v apart="$apart" -v drivers="$drivers" '
function follow(file,    count, names, i, header, source, user) {
    if (!(file in given) || file in followed)
        return
    followed[file] = 1
    count = split(includes[file], names, " ")
    for (i = 1; i <= count; i++)
        follow(located(names[i], file))
    if (file !~ /[.]h$/ || (file !~ apart && file !~ drivers))
        return
    source = file
    sub(/h$/, "c", source)
    follow(source)
    # With no file of its own name, any file that includes the header may define its functions.
    header = file
    sub(/^.*\//, "", header)
    if (!(source in given))
        for (user in includes)
            if (index(includes[user] " ", "/" header " ") || index(includes[user] " ", " " header " "))
                follow(user)
}

function located(name, user,    file) {
    sub(/[^\/]*$/, "", user)
    if ((user name) in given)
        return user name
    if (("experiments/" name) in given)
        return "experiments/" name
    if (sub(/[.]inc$/, "", name))
        for (file in given)
            if (substr(file, length(file) - length(name)) == "/" name)
                return file
    return "core/" name
}

BEGIN {
    for (i = 1; i < ARGC; i++)
        given[ARGV[i]] = 1
}

/^#include "/ {
    split($0, parts, "\"")
    includes[FILENAME] = includes[FILENAME] " " parts[2]
}

END {
    for (file in given)
        if (file !~ apart && file !~ drivers)
            follow(file)
    for (i = 1; i < ARGC; i++)
        if (ARGV[i] !~ apart || ARGV[i] in followed)
            print ARGV[i]
}' "$@"
