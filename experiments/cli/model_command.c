#include "cli/model_command.h"

#include "cli/data_options.h"
#include "common/output_file.h"
#include "model/model_file.h"

bool run_model_command(char **arguments, Printout printout, GError **error) {
    const char *output = "/dev/stdout";
    if (!output_spares(output, arguments[0], error))
        return false;
    ReadOptions reading;
    g_autoptr(Model) model = model_read(arguments[0], error);
    g_autoptr(DataSource) source = model ? data_argument(arguments[1], &reading, error) : NULL;
    return source && check_spares_data(output, source, error) &&
           apply_model(model, source, reading, printout, stdout, error);
}
