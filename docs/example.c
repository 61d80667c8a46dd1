/* Recovers a rank-2 matrix W from 1,000 values of x'Wx.
 *   cc example.c $(pkg-config --cflags --libs psdlab) */
#include <psdlab.h>
#include <stdio.h>

enum { DIM = 8, RANK = 2, COUNT = 1000 };

int main(void) {
    static double inputs[COUNT * DIM], targets[COUNT], truth[RANK * DIM], factor[RANK * DIM];
    psdlab_random random = psdlab_random_stream(1, "example", 1);
    psdlab_random_gaussians(&random, COUNT * DIM, inputs);
    psdlab_random_gaussians(&random, RANK * DIM, truth);
    psdlab_random_frame(&random, DIM, RANK, factor);

    psdlab_observations data = {
        .form = PSDLAB_VECTORS, .dim = DIM, .count = COUNT, .inputs = inputs, .targets = targets};
    psdlab_fit_options options = psdlab_fit_defaults();
    options.geometry = PSDLAB_POLAR;
    psdlab_fit_report report;
    double cost = 0;
    if (psdlab_predict(&data, RANK, truth, targets) ||
        psdlab_fit(&data, &options, RANK, factor, &report) ||
        psdlab_cost(&data, RANK, factor, &cost, NULL)) {
        fprintf(stderr, "%s\n", psdlab_last_error());
        return 1;
    }
    printf("%s after %zu iterations, at a cost of %.1e\n", psdlab_ending_name(report.ending),
           report.iterations, cost);
    return 0;
}
